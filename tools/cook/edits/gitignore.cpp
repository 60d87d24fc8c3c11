#include "cook/edits/gitignore.h"

#include "documents/text_file.h"
#include "os/disk.h"
#include "os/path.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <algorithm>

namespace galley {
namespace {

/// A negated line counts too: whoever wrote it has decided.
bool mentions_folder(std::string_view text, std::string_view folder) {
    while (!text.empty()) {
        std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        line = line.substr(0, line.find_last_not_of("\r */") + 1);
        for (const std::string_view start : {"\uFEFF", "!", "**", "/"}) {
            if (line.starts_with(start)) line.remove_prefix(start.size());
        }
        if (line == folder) return true;
    }
    return false;
}

} // namespace

Result<std::vector<std::string>> add_to_gitignore(const std::string& root,
                                                  std::span<const std::string_view> folders) {
    const std::string path = join_path(root, ".gitignore");
    Result<Buffer> old = read_file(path);
    if (!old && old.error().code != ErrorCode::not_found) return std::move(old).error();
    std::string text(old ? text_of(*old) : "");
    if (encoding_of(bytes_of(text)) != Encoding::utf8) {
        return Error{ErrorCode::invalid, "git reads only UTF-8, and this file is UTF-16 or UTF-32"};
    }

    std::vector<std::string> lines;
    for (const std::string_view folder : folders) {
        if (!mentions_folder(text, folder)) lines.push_back(concat('/', folder, '/'));
    }
    if (lines.empty()) return lines;
    const std::string_view end = text.substr(0, text.find('\n')).ends_with('\r') ? "\r\n" : "\n";
    if (!text.empty()) text += concat(text.ends_with('\n') ? "" : end, end);
    text += concat("# Galley's output and cache", end);
    for (const std::string& line : lines) text += concat(line, end);
    GALLEY_TRY(replace_file(path, bytes_of(text)));
    return lines;
}

} // namespace galley
