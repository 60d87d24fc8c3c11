// What every reader of a text format does before it looks at the syntax.
#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

namespace galley {

/// How documents are read.
struct DocumentOptions {
    /// Code that walks a tree recurses, so a larger `max_nesting` counts as this.
    static constexpr std::uint32_t nesting_ceiling = 4096;

    /// How many arrays and objects may lie inside each other: `limits.document_nesting`.
    std::uint32_t max_nesting = 1024;
};

enum class Encoding : std::uint8_t { utf8, utf16_little, utf16_big, utf32 };

/// How `bytes` are encoded, if they are text.
[[nodiscard]] Encoding encoding_of(Bytes bytes);

/// `bytes` as valid UTF-8, without a byte order mark and with `\n` for each CRLF or lone CR. They
/// may be UTF-8, or UTF-16 of either byte order, with or without a mark. An error has its place.
[[nodiscard]] Result<std::string> decode_text(Bytes bytes);

/// An error if `bytes`, of any format, are the pointer that Git LFS leaves in place of a file.
[[nodiscard]] Result<void> check_not_lfs_pointer(Bytes bytes);

/// An error at the first line of `text` that is a marker of an unresolved merge. A multi-line
/// string may hold such a line, so ask only once the text has failed to parse.
[[nodiscard]] Result<void> check_no_conflict_marker(std::string_view text);

/// The name of what the UTF-8 `text` starts with, if that is a stray which comes with pasting from
/// a web page or a chat, and which a message could not simply show. Otherwise empty.
[[nodiscard]] std::string_view name_of_stray(std::string_view text);

/// The place that follows the UTF-8 `text`, which begins at `start`.
[[nodiscard]] Position position_after(std::string_view text, Position start = {1, 1});

/// The refusal of the `key` at `place`, which its object already has at `first`.
[[nodiscard]] Error duplicate_key(std::string_view key, Position first, Position place);

/// How deep one reader may go: as far as the setting says, and no further than its stack allows.
struct NestingLimit {
    std::uint32_t setting = 0;
    std::uint32_t ceiling = DocumentOptions::nesting_ceiling;

    [[nodiscard]] std::uint32_t levels() const { return setting < ceiling ? setting : ceiling; }

    /// The refusal of the array or object at `place`.
    [[nodiscard]] Error exceeded_at(Position place) const;
};

} // namespace galley
