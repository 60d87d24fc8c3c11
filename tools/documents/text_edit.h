// Changing a few places of a person's text file, and no other byte of it.
#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

namespace galley {

/// Turns positions in a text from `decode_text` into offsets, and back. Asking roughly in the order
/// of the text takes linear time in all.
class TextCursor {
public:
    explicit TextCursor(std::string_view text) : text_(text) {}

    /// Both stop at the end of the text.
    [[nodiscard]] std::size_t offset_at(Position place);
    [[nodiscard]] Position position_at(std::size_t offset);

    /// The JSON or TOML string that starts at `place`, with its quotes; empty if none does.
    [[nodiscard]] std::string_view string_at(Position place);

private:
    std::string_view text_;
    std::size_t offset_ = 0;
    Position position_ = {1, 1};
};

/// `text` as a TOML string, in the quotes of `old_spelling` where they can hold it.
[[nodiscard]] std::string quote_toml_like(std::string_view text, std::string_view old_spelling);

/// Both texts are UTF-8 with `\n`, whatever the file has.
struct TextEdit {
    Position position; ///< where `before` starts
    std::string before;
    std::string after;
};

/// `file` with `edits` made, in its own encoding. Its byte order mark and line ends stay. An error
/// if it is not text, or if an edit's `before` is not where it says.
[[nodiscard]] Result<Buffer> edit_text(Bytes file, std::vector<TextEdit> edits);

} // namespace galley
