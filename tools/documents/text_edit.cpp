#include "documents/text_edit.h"

#include "documents/text_file.h"
#include "documents/toml.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

bool comes_before(Position left, Position right) {
    return std::pair(left.line, left.column) < std::pair(right.line, right.column);
}

/// The size of the UTF-8 character that starts with `lead`.
std::size_t character_size(char lead) {
    return static_cast<std::size_t>(std::max(1, std::countl_one(static_cast<std::uint8_t>(lead))));
}

void append_encoded(Buffer& out, std::string_view text, Encoding encoding) {
    if (encoding == Encoding::utf8) return void(out.insert(out.end(), text.begin(), text.end()));
    const auto append_unit = [&](char32_t unit) {
        const unsigned first = encoding == Encoding::utf16_big ? 8 : 0;
        out.push_back(static_cast<std::uint8_t>(unit >> first));
        out.push_back(static_cast<std::uint8_t>(unit >> (8 - first)));
    };
    while (!text.empty()) {
        const std::string_view bytes = text.substr(0, character_size(text[0]));
        text.remove_prefix(bytes.size());
        char32_t character = static_cast<std::uint8_t>(bytes[0]) & (0xFFU >> bytes.size());
        for (const char byte : bytes.substr(1)) {
            character = character << 6U | (static_cast<std::uint8_t>(byte) & 0x3FU);
        }
        if (character > 0xFFFF) append_unit(0xD800 + ((character - 0x10000) >> 10U));
        append_unit(character > 0xFFFF ? 0xDC00 + (character & 0x3FFU) : character);
    }
}

/// Walks a file and its decoded text side by side.
class Walker {
public:
    Walker(Bytes file, std::string_view text)
        : encoding_(encoding_of(file)), file_(file), text_(text) {
        const Buffer mark = encoded("\uFEFF");
        while (text_of(file_).starts_with(text_of(mark))) file_ = file_.subspan(mark.size());
    }

    [[nodiscard]] Encoding encoding() const { return encoding_; }
    [[nodiscard]] Position position() const { return position_; }
    [[nodiscard]] Bytes rest_of_file() const { return file_; }
    [[nodiscard]] std::string_view rest_of_text() const { return text_; }

    /// Passes one character, or one line end.
    void step() {
        const std::string_view character = text_.substr(0, character_size(text_[0]));
        const std::size_t utf16_size = character.size() == 4 ? 4 : 2;
        std::size_t size = encoding_ == Encoding::utf8 ? character.size() : utf16_size;
        if (character == "\n" && text_of(file_).starts_with(text_of(crlf_))) size = crlf_.size();
        file_ = file_.subspan(size);
        text_.remove_prefix(character.size());
        position_ = position_after(character, position_);
    }

private:
    [[nodiscard]] Buffer encoded(std::string_view text) const {
        Buffer bytes;
        append_encoded(bytes, text, encoding_);
        return bytes;
    }

    Encoding encoding_;
    Buffer crlf_ = encoded("\r\n");
    Bytes file_;
    std::string_view text_;
    Position position_ = {1, 1};
};

} // namespace

std::size_t TextCursor::offset_at(Position place) {
    if (comes_before(place, position_)) *this = TextCursor(text_);
    while (offset_ < text_.size() && comes_before(position_, place)) {
        const std::string_view character = text_.substr(offset_, character_size(text_[offset_]));
        position_ = position_after(character, position_);
        offset_ += character.size();
    }
    return offset_;
}

Position TextCursor::position_at(std::size_t offset) {
    offset = std::min(offset, text_.size());
    if (offset >= offset_) {
        position_ = position_after(text_.substr(offset_, offset - offset_), position_);
    } else if (const Position back = position_after(text_.substr(offset, offset_ - offset));
               back.line == 1) {
        position_.column -= back.column - 1;
    } else {
        const std::size_t start = text_.substr(0, offset).rfind('\n') + 1;
        position_ = position_after(text_.substr(start, offset - start),
                                   {position_.line + 1 - back.line, 1});
    }
    offset_ = offset;
    return position_;
}

std::string_view TextCursor::string_at(Position place) {
    const std::string_view rest = text_.substr(offset_at(place));
    if (!rest.starts_with('"') && !rest.starts_with('\'')) return {};
    return rest.substr(0, toml_string_size(rest)); // a JSON string ends as TOML's basic one does
}

std::string quote_toml_like(std::string_view text, std::string_view old_spelling) {
    const bool may_be_literal = std::ranges::none_of(
        text, [](unsigned char c) { return c == '\'' || c < ' ' || c == 0x7F; });
    return old_spelling.starts_with('\'') && may_be_literal ? concat('\'', text, '\'')
                                                            : quote_toml(text);
}

Result<Buffer> edit_text(Bytes file, std::vector<TextEdit> edits) {
    GALLEY_LET(const std::string text, decode_text(file));
    std::ranges::sort(edits, comes_before, &TextEdit::position);
    Walker walker(file, text);
    Buffer edited;
    const std::uint8_t* uncopied = file.data();
    for (const TextEdit& edit : edits) {
        while (!walker.rest_of_text().empty() && comes_before(walker.position(), edit.position)) {
            walker.step();
        }
        if (walker.position() != edit.position || !walker.rest_of_text().starts_with(edit.before)) {
            return Error{ErrorCode::invalid, concat("expected ", edit.before, " here"),
                         edit.position};
        }
        edited.insert(edited.end(), uncopied, walker.rest_of_file().data());
        append_encoded(edited, edit.after, walker.encoding());
        const std::size_t left = walker.rest_of_text().size() - edit.before.size();
        while (walker.rest_of_text().size() > left) walker.step();
        uncopied = walker.rest_of_file().data();
    }
    edited.insert(edited.end(), uncopied, file.data() + file.size());
    return edited;
}

} // namespace galley
