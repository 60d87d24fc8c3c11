#include "data/xml_characters.h"

#include <galley/core/text.h>

#include <galley_internal/core/text_file.h>

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

namespace galley::xml {
namespace {

bool is_continuation(char c) {
    return (static_cast<std::uint8_t>(c) & 0xC0U) == 0x80;
}

unsigned utf8_size(char32_t code) {
    return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

struct Character {
    char32_t code;
    std::size_t size; ///< 0 if it is not UTF-8; the code is then the first byte
};

Character first_character(std::string_view text) {
    const auto lead = static_cast<std::uint8_t>(text[0]);
    const auto size = static_cast<std::size_t>(std::countl_one(lead));
    if (size == 0) return {lead, 1};
    if (size == 1 || size > 4 || size > text.size()) return {lead, 0};
    char32_t code = lead & (0xFFU >> size);
    for (const char c : text.substr(1, size - 1)) {
        if (!is_continuation(c)) return {lead, 0};
        code = code << 6U | (static_cast<std::uint8_t>(c) & 0x3FU);
    }
    if (size != utf8_size(code) || code > 0x10FFFF) return {lead, 0};
    return {code, size};
}

struct Range {
    char32_t first;
    char32_t last;
};

// Productions 4 and 4a, beyond ASCII.
constexpr Range name_starts[] = {{0xC0, 0xD6},     {0xD8, 0xF6},     {0xF8, 0x2FF},
                                 {0x370, 0x37D},   {0x37F, 0x1FFF},  {0x200C, 0x200D},
                                 {0x2070, 0x218F}, {0x2C00, 0x2FEF}, {0x3001, 0xD7FF},
                                 {0xF900, 0xFDCF}, {0xFDF0, 0xFFFD}, {0x10000, 0xEFFFF}};
constexpr Range name_followers[] = {{0xB7, 0xB7}, {0x300, 0x36F}, {0x203F, 0x2040}};

bool is_among(std::span<const Range> ranges, char32_t code) {
    return std::ranges::any_of(ranges, [&](Range r) { return code >= r.first && code <= r.last; });
}

std::string hex(char32_t number, std::size_t least_digits) {
    std::string digits;
    for (; number != 0 || digits.size() < least_digits; number >>= 4U) {
        digits.insert(digits.begin(), "0123456789ABCDEF"[number & 15U]);
    }
    return digits;
}

} // namespace

std::size_t wide_character_size(Class set, std::string_view text) {
    const auto [code, size] = first_character(text);
    if (size < 2) return 0;
    if (set != Class::name && set != Class::name_start) return is_allowed(code) ? size : 0;
    const bool follows = set == Class::name && is_among(name_followers, code);
    return follows || is_among(name_starts, code) ? size : 0;
}

std::string fault_of_character(std::string_view text) {
    if (text.empty()) return {};
    const auto [code, size] = first_character(text);
    if (size == 0) return concat("byte 0x", hex(code, 2), " is not valid UTF-8");
    return is_allowed(code) ? "" : concat("XML cannot hold the character U+", hex(code, 4));
}

std::string describe_character(std::string_view text) {
    if (text.empty()) return "the end of the file";
    const auto [code, size] = first_character(text);
    switch (code) {
    case ' ': return "a space";
    case '\t': return "a tab";
    case '\n':
    case '\r': return "the end of the line";
    case '\'': return "\"'\"";
    case 0xA0: return "a no-break space";
    case 0xFEFF: return "a byte order mark";
    case 0x2018:
    case 0x2019:
    case 0x201C:
    case 0x201D: return "a curly quote; use straight quotes";
    default: break;
    }
    return code > ' ' && code < 0x7F ? concat('\'', text[0], '\'') : "U+" + hex(code, 4);
}

Position advance(Position place, std::string_view text, std::size_t from, std::size_t to) {
    const bool inside_line_end = from != 0 && from < to && text.substr(from - 1, 2) == "\r\n";
    if (inside_line_end) ++from;
    return position_after(text.substr(from, to - from), place);
}

std::optional<std::size_t>
first_repeat_by_sorting(std::size_t count, FunctionRef<std::string_view(std::size_t)> name_at) {
    std::vector<std::pair<std::string_view, std::size_t>> sorted(count);
    for (std::size_t i = 0; i < count; ++i) sorted[i] = {name_at(i), i};
    std::ranges::sort(sorted);
    std::size_t first = count;
    for (std::size_t i = 1; i < count; ++i) {
        if (sorted[i].first == sorted[i - 1].first) first = std::min(first, sorted[i].second);
    }
    return first < count ? std::optional(first) : std::nullopt;
}

} // namespace galley::xml
