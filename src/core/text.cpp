#include <galley/core/text.h>

#include "core/utf8.h"

#include <galley/core/bytes.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <iterator>

namespace galley {
namespace {

// Every path of a project passes through these functions, so they take eight bytes at a time.
using Word = std::uint64_t;
constexpr Word ones = 0x0101'0101'0101'0101;
constexpr Word high_bits = 0x80 * ones;

Word lower_case(Word bytes) {
    // With seven bits a byte, no sum carries into the next; its eighth bit is a comparison.
    const Word low = bytes & ~high_bits;
    const Word from_a = low + (0x80 - 'A') * ones;
    const Word past_z = low + (0x7F - 'Z') * ones;
    return bytes | (from_a & ~past_z & ~bytes & high_bits) >> 2;
}

} // namespace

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
    std::string text(size, '\0');
    char* end = text.data();
    for (const TextPiece& piece : pieces) end = std::ranges::copy(piece.text(), end).out;
    return text;
}

} // namespace detail

std::string ascii_lower(std::string_view text) {
    std::string lower(text);
    auto* at = reinterpret_cast<std::uint8_t*>(lower.data());
    std::uint8_t* const end = at + lower.size();
    for (; end - at >= 8; at += 8) store(at, lower_case(load<Word>(at)));
    for (; at != end; ++at) *at = static_cast<std::uint8_t>(lower_case(*at));
    return lower;
}

bool is_utf8(std::string_view text) {
    while (!text.empty()) {
        const bool is_ascii =
            text.size() >= 8 && (load<Word>(bytes_of(text).data()) & high_bits) == 0;
        const std::size_t length = is_ascii ? 8 : utf8_length(text);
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
