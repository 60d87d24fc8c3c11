#include "cook/queries/cooked_content.h"

#include "cook/cooked_tree.h"
#include "cook/selection.h"
#include "documents/unicode.h"
#include "os/path.h"

#include <galley/core/file.h>
#include <galley/core/text.h>

namespace galley {
namespace {

Error needs_cook(std::string_view fault) {
    return {ErrorCode::io, concat(fault, "; 'galley cook' mends that")};
}

} // namespace

Error never_cooked(const Flavor& flavor) {
    return {ErrorCode::not_found,
            concat("nothing has been cooked for ", flavor.name(), " yet; run 'galley cook",
                   flavor.target == default_target ? "" : concat(" --target ", flavor.target),
                   flavor.variant == BuildVariant::client ? "" : " --variant server", '\'')};
}

Result<CookedContent> CookedContent::open(const Project& project, const Flavor& flavor) {
    std::string folder = project.cooked_folder(flavor);
    const std::string path = join_path(folder, catalog_file_name);
    Result<Buffer> bytes = read_file(path);
    if (!bytes && bytes.error().code == ErrorCode::not_found) return never_cooked(flavor);
    if (!bytes) return bytes.error();
    const Result<CatalogView> catalog = CatalogView::open(*bytes);
    if (!catalog) return needs_cook(concat(path, ": ", catalog.error().message));
    return CookedContent(project, std::move(folder), *std::move(bytes), *catalog);
}

Result<std::size_t> CookedContent::find(std::string_view name) const {
    const std::string wanted = to_nfc(name);
    if (const std::optional<std::size_t> index = catalog_.find(wanted)) return *index;

    const bool is_address = wanted.starts_with(AssetUri::scheme);
    std::vector<std::string_view> names;
    for (std::size_t i = 0; i < catalog_.size(); ++i) {
        const CatalogEntry entry = catalog_.entry(i);
        names.push_back(is_address ? entry.address : entry.source);
        if (!wanted.starts_with(entry.source)) continue;
        const std::size_t fragment = std::min(entry.address.find('#'), entry.address.size());
        if (wanted.substr(entry.source.size()) == entry.address.substr(fragment)) return i;
    }
    const Result<FileStatus> source = file_status(project_->path_of(wanted).value_or(""));
    if (source && source->kind == FileKind::folder)
        return Error{ErrorCode::not_found,
                     concat(name, " is a folder; 'galley ls' lists its assets")};
    return Error{ErrorCode::not_found,
                 concat("the catalog has no ", name,
                        source ? "; name it to 'galley cook', which cooks it or says why not"
                               : suggest_name(wanted, names))};
}

std::string CookedContent::file_of(const CatalogEntry& entry) const {
    return relative_path(project_->root, join_path(folder_, cooked_path(entry.stored_as)));
}

Result<Buffer> CookedContent::payload_of(const CatalogEntry& entry) const {
    Result<Buffer> payload = CookedTree(folder_).read(cooked_path(entry.stored_as), entry.hash);
    if (!payload) return needs_cook(payload.error().message);
    return payload;
}

} // namespace galley
