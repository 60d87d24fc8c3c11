#include "pack/packed_folder.h"

#include "os/folder.h"
#include "os/open_file.h"
#include "os/path.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>
#include <galley/formats/catalog.h>
#include <galley_internal/core/file.h>

#include <algorithm>

namespace galley {
namespace {

constexpr std::string_view staged_suffix = ".unfinished";
constexpr std::string_view bundle_folders[] = {local_bundle_folder, remote_bundle_folder};

/// Whether `name` is a bundle's, with `suffix` after it.
bool is_bundle_name(std::string_view name, std::string_view suffix = {}) {
    const std::size_t digits = name.find_first_not_of("0123456789abcdef");
    return digits != name.npos &&
           name.substr(0, digits).size() == BundleRecord().file_name().find('.') &&
           name.substr(digits) == concat(".bundle", suffix);
}

Result<void> replace_if_different(const std::string& path, Bytes content) {
    const Result<MappedFile> old = MappedFile::open(path);
    if (old && std::ranges::equal(old->bytes(), content)) return {};
    return replace_file(path, content);
}

bool is_catalog(const std::string& path) {
    const Result<MappedFile> file = MappedFile::open(path);
    return file && CatalogReader::open(file->bytes());
}

} // namespace

Result<PackedFolder> PackedFolder::open(const Project& project, std::string path) {
    const std::string id = sha256(bytes_of(relative_path(project.root, path))).hex().substr(0, 16);
    PackedFolder folder(std::move(path), concat(project.state_folder(), '/', id, ".pack"));
    GALLEY_TRY(folder.read_catalog());
    folder.read_list();
    remove_unfinished_files(folder.path_);
    remove_unfinished_files(join_path(folder.path_, remote_bundle_folder));
    for (const std::string& file : folder.files_but({})) {
        if (is_bundle_name(name_of_file(file), staged_suffix)) GALLEY_TRY(remove_file(file));
    }
    return folder;
}

/// One that is damaged is as good as none.
Result<void> PackedFolder::read_catalog() {
    const Result<MappedFile> file = MappedFile::open(join_path(path_, catalog_file_name));
    const Result<CatalogReader> catalog = file ? CatalogReader::open(file->bytes()) : file.error();
    if (!catalog) return {};
    if (catalog->bundle_table().empty()) {
        return Error{ErrorCode::invalid,
                     concat(path_, " holds a cooked tree; give the pack a folder of its own")};
    }
    const Result<BundleTable> table = BundleTable::open(catalog->bundle_table());
    const Result<std::vector<BundleRecord>> bundles = table ? table->records() : table.error();
    if (!bundles) return {};
    for (const BundleRecord& bundle : *bundles) catalogued_.insert(join_path(path_, bundle.path()));
    return {};
}

/// A file that changed in the clock tick in which the list was written may have changed again.
void PackedFolder::read_list() {
    const Result<FileStatus> status = file_status(list_file_);
    const Result<Buffer> list = read_file(list_file_);
    if (!status || !list || list->size() % sizeof(Known) != sizeof(std::uint64_t)) return;
    const Bytes items = Bytes(*list).first(list->size() - sizeof(std::uint64_t));
    if (checksum(items) != load<std::uint64_t>(items.data() + items.size())) return;
    for (ByteReader in(items); !in.rest().empty();) {
        const auto known = in.value<Known>();
        if (known.stamp.changed < status->stamp.changed) known_.emplace(known.name, known);
    }
}

void PackedFolder::write_list(std::span<const BundleRecord> bundles) const {
    Buffer list;
    ByteWriter out(list);
    for (const BundleRecord& bundle : bundles) {
        if (const Result<FileStatus> status = file_status(join_path(path_, bundle.path())))
            out.value(Known{bundle.name, bundle.hash, status->stamp});
    }
    out.value(checksum(list));
    (void)replace_file(list_file_, list); // without it, the next pack only takes longer
}

bool PackedFolder::keeps(BundleDraft& draft) const {
    BundleRecord& record = draft.record;
    const std::string path = join_path(path_, record.path());
    const Result<FileStatus> status = file_status(path);
    if (!status) return false;
    record.size = status->stamp.size;
    if (const auto known = known_.find(record.name);
        known != known_.end() && known->second.stamp == status->stamp) {
        record.hash = known->second.hash;
        return true;
    }
    const Result<BundleFile> file = BundleFile::open(path);
    if (!file || file->index().name() != record.name ||
        file->index().settings() != draft.compressor->settings() || !file->check_blocks()) {
        return false;
    }
    const Result<Digest> hash = record.remote ? file->hash() : Digest();
    if (hash) record.hash = *hash;
    return static_cast<bool>(hash);
}

std::vector<std::string> PackedFolder::files_but(std::span<const BundleRecord> bundles) const {
    std::set<std::string> left_out;
    for (const BundleRecord& bundle : bundles) left_out.insert(join_path(path_, bundle.path()));
    std::vector<std::string> files;
    for (const std::string_view folder : bundle_folders) {
        for (std::string& file : paths_in(join_path(path_, folder))) {
            if (!left_out.contains(file)) files.push_back(std::move(file));
        }
    }
    return files;
}

std::vector<BundleFile> PackedFolder::bundles_but(std::span<const BundleRecord> kept) const {
    std::vector<BundleFile> bundles;
    for (std::string& path : files_but(kept)) {
        if (!is_bundle_name(name_of_file(path))) continue;
        if (Result<BundleFile> file = BundleFile::open(std::move(path)))
            bundles.push_back(*std::move(file));
    }
    return bundles;
}

Result<std::string> PackedFolder::stage(const BundleRecord& bundle) {
    const std::string& path = staged_.emplace_back(join_path(path_, bundle.path()));
    for (std::string folder(folder_of(path)); !folder.empty() && !file_status(folder);
         folder = std::string(folder_of(folder))) {
        made_folders_.push_back(folder);
    }
    GALLEY_TRY(create_folders(std::string(folder_of(path))));
    return concat(path, staged_suffix);
}

/// The catalog does not name what a packer left when it was killed, but a bundle knows its name.
bool PackedFolder::is_ours(const std::string& file) const {
    if (catalogued_.contains(file)) return true;
    if (!is_bundle_name(name_of_file(file))) return false;
    const Result<BundleFile> bundle = BundleFile::open(file);
    return bundle && BundleRecord{.name = bundle->index().name()}.file_name() == name_of_file(file);
}

Result<std::size_t> PackedFolder::commit(Bytes catalog, std::span<const BundleRecord> bundles) {
    GALLEY_TRY(create_folders(path_));
    for (const std::string& path : staged_)
        GALLEY_TRY(move_file(concat(path, staged_suffix), path));
    const std::string remote_catalog =
        concat(path_, '/', remote_bundle_folder, '/', catalog_file_name);
    if (std::ranges::any_of(bundles, &BundleRecord::remote)) {
        GALLEY_TRY(replace_if_different(remote_catalog, catalog));
    } else if (is_catalog(remote_catalog)) {
        GALLEY_TRY(remove_file(remote_catalog));
    }
    GALLEY_TRY(replace_if_different(join_path(path_, catalog_file_name), catalog));

    std::size_t removed = 0;
    for (const std::string& file : files_but(bundles)) {
        if (!is_ours(file)) continue;
        GALLEY_TRY(remove_file(file));
        ++removed;
    }
    for (const std::string_view folder : bundle_folders)
        remove_empty_folder(join_path(path_, folder));
    write_list(bundles);
    return removed;
}

void PackedFolder::abandon() {
    for (const std::string& path : staged_) (void)remove_file(concat(path, staged_suffix));
    std::ranges::sort(made_folders_, std::greater());
    for (const std::string& folder : made_folders_) remove_empty_folder(folder);
}

} // namespace galley
