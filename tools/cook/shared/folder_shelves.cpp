#include "cook/shared/shelves.h"

#include "os/disk.h"
#include "os/path.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

namespace galley {
namespace {

class FolderShelves final : public Shelves {
public:
    explicit FolderShelves(std::string root) : root_(std::move(root)) {}

    Result<std::optional<Buffer>> get(Shelf shelf, const Digest& name,
                                      std::uint64_t most) override {
        const std::string path = concat(folder_for(shelf, name), '/', name.hex());
        const Result<FileStatus> status = file_status(path);
        if (status && (status->kind != FileKind::file || status->stamp.size > most))
            return Error{ErrorCode::limit, "an entry is larger than it should be"};
        Result<Buffer> content = status ? read_file(path) : status.error();
        if (content) return *std::move(content);
        if (content.error().code == ErrorCode::not_found) return std::nullopt;
        return Error{ErrorCode::io, content.error().message};
    }

    Result<bool> has(Shelf shelf, const Digest& name) override {
        return bool(file_status(concat(folder_for(shelf, name), '/', name.hex())));
    }

    Result<void> put(Shelf shelf, const Digest& name, Bytes content) override {
        const std::string folder = folder_for(shelf, name), path = concat(folder, '/', name.hex());
        if (replace_file(path, content)) return {};
        Result<void> done = create_folders(folder);
        if (done) done = replace_file(path, content);
        return done ? done : Error{ErrorCode::unsupported, done.error().message};
    }

private:
    /// 256 to a shelf, since file servers are slow at large folders.
    [[nodiscard]] std::string folder_for(Shelf shelf, const Digest& name) const {
        return concat(root_, '/', folder_of(shelf), '/', name.hex().substr(0, 2));
    }

    std::string root_;
};

} // namespace

Result<std::unique_ptr<Shelves>> open_folder_shelves(const CacheUrl& url, bool is_written) {
    // A share that is not mounted would otherwise pass for an empty cache.
    if (is_written && file_status(std::string(folder_of(url.root))))
        GALLEY_TRY(create_folders(url.root));
    GALLEY_LET(const FileStatus status, file_status(url.root));
    if (status.kind != FileKind::folder) return Error{ErrorCode::io, "it is no folder"};
    return std::make_unique<FolderShelves>(url.root);
}

} // namespace galley
