#include "editor/core/document.h"

#include "os/path.h"
#include "os/read_only.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

namespace galley::editor {
namespace {

std::optional<FileStamp> stamp_of(const std::string& path) {
    const Result<FileStatus> status = file_status(path);
    return status ? std::optional(status->stamp) : std::nullopt;
}

} // namespace

/// The stamp is taken first, so that a write in between is noticed by the next look.
Result<Buffer> Document::read(Seen& seen) const {
    seen = {stamp_of(path_), {}};
    Result<Buffer> content = read_file(path_);
    if (!content && content.error().code == ErrorCode::not_found && is_optional())
        content = Buffer();
    if (content) seen.hash = sha256(*content);
    return content;
}

Result<void> Document::save() {
    compare_with_file();
    if (conflict_ == Conflict::changed || conflict_ == Conflict::unreadable) {
        return Error{ErrorCode::invalid,
                     "it was changed outside the editor; choose which version to keep"};
    }
    GALLEY_LET(const Buffer content, bytes());
    const Digest hash = sha256(content);
    if (hash != latest_.hash) GALLEY_TRY(check_not_read_only(path_));
    if (content.empty() && is_optional()) {
        GALLEY_TRY(remove_file(path_));
    } else if (hash != latest_.hash) {
        GALLEY_TRY(create_folders(std::string(folder_of(path_))));
        GALLEY_TRY(replace_file(path_, content));
    }
    // With no stamp the next look reads the file, and so misses no write that follows ours.
    agreed_ = latest_ = {FileStamp(), hash};
    conflict_ = Conflict::none;
    history_.mark_saved();
    return {};
}

Result<void> Document::reload() {
    Seen seen;
    GALLEY_LET(const Buffer content, read(seen));
    GALLEY_TRY(load(content));
    history_.clear();
    agreed_ = latest_ = seen;
    conflict_ = Conflict::none;
    return {};
}

void Document::keep_mine() {
    if (conflict_ == Conflict::none) return;
    agreed_ = latest_;
    conflict_ = Conflict::none;
    history_.mark_unsaved();
}

void Document::look_at_file() {
    if (stamp_of(path_) != latest_.stamp) compare_with_file();
}

void Document::compare_with_file() {
    const Result<Buffer> content = read(latest_);
    if (latest_.hash == agreed_.hash) {
        conflict_ = Conflict::none;
    } else if (!content && content.error().code == ErrorCode::not_found) {
        conflict_ = Conflict::removed;
    } else if (is_dirty()) {
        conflict_ = Conflict::changed;
    } else if (const Result<void> loaded = reload(); !loaded) {
        conflict_ = Conflict::unreadable;
        file_error_ = loaded.error();
    }
}

} // namespace galley::editor
