#include "cook/cooked_tree.h"

#include "os/path.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

namespace galley {
namespace {

/// No address has such a name, since `cooked_path` escapes `%`. It follows from the file's own
/// name, so an intent that names the file names this too.
std::string temporary_name(std::string_view path) {
    return concat("%tmp", checksum(bytes_of(name_of_file(path))));
}

} // namespace

void CookedTree::enter(std::string_view folder) {
    if (entered_ == folder) return;
    entered_ = folder;
    entered_by_.clear();
    folder_.reset();
    if (Result<Folder> opened = Folder::open(join_path(*root_, folder)))
        folder_ = *std::move(opened);
}

std::optional<FileStamp> CookedTree::stamp(std::string_view path) {
    enter(folder_of(path));
    return stamp_here(std::string(name_of_file(path)));
}

std::optional<FileStamp> CookedTree::stamp_of_asset(std::string_view address) {
    const std::string_view name = name_of_file(address);
    if (const std::string_view start = address.substr(0, address.size() - name.size());
        start != entered_by_) {
        enter(folder_of(cooked_path(address)));
        entered_by_ = start;
    }
    return stamp_here(cooked_file_name(name));
}

std::optional<FileStamp> CookedTree::stamp_here(const std::string& name) const {
    if (!folder_) return std::nullopt;
    const Result<FileStatus> status = folder_->status(name.c_str());
    if (!status || status->kind != FileKind::file) return std::nullopt;
    return status->stamp;
}

Result<FileStamp> CookedTree::write(std::string_view path, const CookedHeader& header,
                                    Bytes payload) {
    enter(folder_of(path));
    if (!folder_) {
        std::string folder = join_path(*root_, *entered_);
        GALLEY_TRY(create_folders(folder));
        GALLEY_LET(folder_, Folder::open(std::move(folder)));
    }
    const auto start = encode(header);
    const Bytes parts[] = {start, payload};
    return folder_->publish(std::string(name_of_file(path)), temporary_name(path), parts);
}

Result<Buffer> CookedTree::read(std::string_view path, const Digest& hash) const {
    const std::string whole_path = join_path(*root_, path);
    GALLEY_LET(Buffer bytes, read_file(whole_path));
    const Result<CookedFile> file = CookedFile::open(bytes);
    if (!file || sha256(file->payload) != hash)
        return Error{ErrorCode::io, concat(whole_path, " is not what was cooked")};
    bytes.erase(bytes.begin(), bytes.begin() + payload_offset);
    return bytes;
}

Result<void> CookedTree::remove_unfinished(std::string_view path) const {
    return remove_file(join_path(*root_, join_path(folder_of(path), temporary_name(path))));
}

Result<void> CookedTree::remove(std::string_view path) {
    entered_.reset();
    entered_by_.clear();
    GALLEY_TRY(remove_file(join_path(*root_, path)));
    // A folder that is missing may still have an empty one above it.
    for (path = folder_of(path); !path.empty(); path = folder_of(path)) {
        const std::string folder = join_path(*root_, path);
        if (!remove_empty_folder(folder) && file_status(folder)) break;
    }
    return {};
}

bool CookedTree::is_same_file(std::string_view one, std::string_view other) const {
    const Result<FileStatus> first = file_status(join_path(*root_, one));
    const Result<FileStatus> second = file_status(join_path(*root_, other));
    return first && second && first->is(*second);
}

} // namespace galley
