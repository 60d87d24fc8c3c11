#include "cook/edits/move.h"

#include "os/disk.h"
#include "os/path.h"
#include "os/read_only.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <functional>

namespace galley {
namespace {

/// Changes to the disk, each with the way to take it back.
class Transaction {
public:
    Result<void> rename(const Move::Pair& paths) {
        GALLEY_LET(const FileStatus status, file_status(paths.from));
        if (const auto other = file_status(paths.to); other && !other->is(status)) {
            return Error{ErrorCode::invalid, concat(paths.to, " exists, and would be overwritten")};
        }
        GALLEY_TRY(make_folder(std::string(folder_of(paths.to))));
        GALLEY_TRY(move_file(paths.from, paths.to));
        undo_.emplace_back([&paths] { return move_file(paths.to, paths.from); });
        return {};
    }

    Result<void> rewrite(const Rewrite& file) {
        GALLEY_LET(const Buffer content, read_file(file.path));
        if (content == file.after) return {}; // a link gives one file two paths
        if (content != file.before) {
            return Error{ErrorCode::invalid, concat(file.path, " has changed meanwhile")};
        }
        GALLEY_TRY(check_not_read_only(file.path));
        GALLEY_TRY(replace_file(file.path, file.after));
        undo_.emplace_back([&file] { return replace_file(file.path, file.before); });
        return {};
    }

    /// `cause`, with how far all was taken back.
    Error roll_back(Error cause) {
        std::string failures;
        for (; !undo_.empty(); undo_.pop_back()) {
            if (const Result<void> undone = undo_.back()(); !undone) {
                failures += concat("; ", undone.error().message);
            }
        }
        cause.message += failures.empty() ? "; nothing was changed"
                                          : concat("; and not all could be put back", failures);
        return cause;
    }

private:
    Result<void> make_folder(const std::string& path) {
        if (file_status(path)) return {};
        GALLEY_TRY(make_folder(std::string(folder_of(path))));
        GALLEY_TRY(create_folders(path));
        undo_.emplace_back([path] {
            remove_empty_folder(path);
            return Result<void>();
        });
        return {};
    }

    std::vector<std::function<Result<void>()>> undo_;
};

Result<void> perform(const Move& move, Transaction& transaction) {
    if (move.has_errors()) return Error{ErrorCode::invalid, "the move would break the project"};
    for (const Move::Pair& paths : move.renames) GALLEY_TRY(transaction.rename(paths));
    for (const std::string& path : move.expected_files) {
        const Result<FileStatus> status = file_status(path);
        if (status && status->kind == FileKind::file) continue;
        return Error{ErrorCode::invalid,
                     concat("the move would break the symbolic link that leads to ", path)};
    }
    for (const Rewrite& file : move.rewrites) GALLEY_TRY(transaction.rewrite(file));
    return {};
}

} // namespace

Result<void> apply_move(const Move& move) {
    Transaction transaction;
    Result<void> done = perform(move, transaction);
    if (!done) return transaction.roll_back(std::move(done).error());
    return {};
}

} // namespace galley
