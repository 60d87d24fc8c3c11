#include <galley/core/text.h>

#include "core/utf8.h"

#include <array>
#include <charconv>
#include <iterator>

namespace galley {
namespace detail {

TextPiece::TextPiece(double number) {
    text_ = {digits_, std::to_chars(digits_, std::end(digits_), number).ptr};
}

void TextPiece::print(std::int64_t number) {
    text_ = {digits_, std::to_chars(digits_, std::end(digits_), number).ptr};
}

void TextPiece::print(std::uint64_t number) {
    text_ = {digits_, std::to_chars(digits_, std::end(digits_), number).ptr};
}

std::string join(std::initializer_list<TextPiece> pieces) {
    std::size_t size = 0;
    for (const TextPiece& piece : pieces) size += piece.text().size();
    std::string text;
    text.reserve(size);
    for (const TextPiece& piece : pieces) text += piece.text();
    return text;
}

} // namespace detail

std::string ascii_lower(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return lower;
}

bool is_utf8(std::string_view text) {
    while (!text.empty()) {
        const std::size_t length = utf8_length(text);
        if (length == 0) return false;
        text.remove_prefix(length);
    }
    return true;
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return concat(count, ' ', noun, count == 1 ? "" : "s");
}

std::string size_text(std::uint64_t bytes) {
    if (bytes < 1024) return concat(bytes, " B");
    constexpr std::array units = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    std::size_t unit = 0;
    for (; bytes >= 1024 * 1024; bytes /= 1024) ++unit;
    const std::uint64_t tenths = (bytes * 10 + 512) / 1024;
    if (tenths % 10 == 0) return concat(tenths / 10, ' ', units[unit]);
    return concat(tenths / 10, '.', tenths % 10, ' ', units[unit]);
}

} // namespace galley
