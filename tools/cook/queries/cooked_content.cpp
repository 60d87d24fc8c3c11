#include "cook/queries/cooked_content.h"

#include "cook/cooked_tree.h"
#include "cook/selection.h"
#include "documents/unicode.h"
#include "os/path.h"

#include <galley/core/text.h>
#include <galley/runtime/content.h>
#include <galley_internal/core/host_file.h>
#include <galley_internal/formats/bundle_table.h>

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

/// The error's code is `invalid` if the catalog is damaged.
Result<CookedContent> CookedContent::open_catalog(const Project* project, std::string folder) {
    const std::string path = join_path(folder, catalog_file_name);
    GALLEY_LET(const HostFile file, HostFile::open(path));
    GALLEY_LET(SharedBytes bytes, file.map());
    const Result<CatalogView> catalog = CatalogView::open(bytes.bytes);
    if (!catalog) return Error{ErrorCode::invalid, concat(path, ": ", catalog.error().message)};
    return CookedContent(project, std::move(folder), std::move(bytes), *catalog);
}

Result<CookedContent> CookedContent::open(const Project& project, const Flavor& flavor) {
    Result<CookedContent> content = open_catalog(&project, project.cooked_folder(flavor));
    if (content || content.error().code == ErrorCode::io) return content;
    return content.error().code == ErrorCode::not_found ? never_cooked(flavor)
                                                        : needs_cook(content.error().message);
}

Result<CookedContent> CookedContent::open_folder(const std::string& folder,
                                                 const Project* project) {
    const Result<std::string> real = project != nullptr ? real_path(folder) : folder;
    Result<CookedContent> content = open_catalog(project, real ? *real : folder);
    if (!content && content.error().code == ErrorCode::not_found) {
        return Error{ErrorCode::not_found, concat(folder, " is no pack: it has no ",
                                                  catalog_file_name, "; 'galley pack' writes one")};
    }
    if (!content) return Error{ErrorCode::io, content.error().message};
    Vfs vfs;
    vfs.mount("/content", host_directory(folder));
    GALLEY_LET(content->source_, open_content(vfs, "/content"));
    return content;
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
    const Result<FileStatus> source =
        file_status(project_ != nullptr ? project_->path_of(wanted).value_or("") : "");
    if (source && source->kind == FileKind::folder)
        return Error{ErrorCode::not_found,
                     concat(name, " is a folder; 'galley ls' lists its assets")};
    return Error{ErrorCode::not_found,
                 concat("the catalog has no ", name,
                        !source   ? suggest_name(wanted, names)
                        : source_ ? "; 'galley why' without --from says whether it ships"
                                  : "; name it to 'galley cook', which cooks it or says why not")};
}

std::string CookedContent::file_of(const CatalogEntry& entry) const {
    const Result<BundleTable> bundles = BundleTable::open(catalog_.reader().bundle_table());
    const Result<BundleRecord> bundle =
        bundles ? bundles->find(entry.place.bundle) : bundles.error();
    const std::string path =
        join_path(folder_, bundle ? bundle->path() : cooked_path(entry.stored_as));
    return project_ != nullptr ? relative_path(project_->root, path) : path;
}

Result<Buffer> CookedContent::payload_of(const CatalogEntry& entry) const {
    if (source_) {
        Buffer whole;
        GALLEY_TRY(read_pieces(
            entry, [&](Bytes piece) { whole.insert(whole.end(), piece.begin(), piece.end()); }));
        return whole;
    }
    Result<Buffer> payload = CookedTree(folder_).read(cooked_path(entry.stored_as), entry.hash);
    if (!payload) return needs_cook(payload.error().message);
    return payload;
}

Result<void> CookedContent::check_payload(const CatalogEntry& entry) const {
    return read_pieces(entry, [](Bytes /*piece*/) {});
}

Result<void> CookedContent::read_pieces(const CatalogEntry& entry,
                                        FunctionRef<void(Bytes)> take) const {
    constexpr std::uint64_t most = std::uint64_t{4} << 20;
    Sha256 hasher;
    for (std::uint64_t offset = 0; offset < entry.size; offset += most) {
        const Result<Payload> piece =
            source_->read(entry, {offset, std::min(most, entry.size - offset)}, heap_allocator());
        if (!piece) return Error{ErrorCode::io, piece.error().message};
        hasher.update(piece->bytes());
        take(piece->bytes());
    }
    if (hasher.finish() == entry.hash) return {};
    return Error{ErrorCode::io, concat(entry.address, " is not what the catalog says")};
}

} // namespace galley
