// What every reader of a text format does before it looks at the syntax, and after that has failed.
#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

namespace galley {

/// The encodings that the bytes of a text can show.
enum class Encoding : std::uint8_t { utf8, utf16_little, utf16_big, utf32 };

/// How `bytes` are encoded, if they are text that starts with ASCII or a byte order mark.
[[nodiscard]] Encoding encoding_of(Bytes bytes);

/// UTF-16 of the byte order `encoding` as UTF-8, without a byte order mark. An error has its place.
[[nodiscard]] Result<std::string> from_utf16(Bytes bytes, Encoding encoding);

/// Appends `character`, which is no surrogate, as UTF-8.
void append_utf8(std::string& text, char32_t character);

/// The place that follows the UTF-8 `text`, which begins at `start`. LF, CRLF and a lone CR are one
/// line end each.
[[nodiscard]] Position position_after(std::string_view text, Position start = {1, 1});

/// An error if `bytes`, of any format, are the pointer that Git LFS leaves in place of a file.
[[nodiscard]] Result<void> check_not_lfs_pointer(Bytes bytes);

/// An error at the first line of `text` that is a marker of an unresolved merge. A multi-line
/// string may hold such a line, so ask only once the text has failed to parse.
[[nodiscard]] Result<void> check_no_conflict_marker(std::string_view text);

} // namespace galley
