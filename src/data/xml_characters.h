// Which characters XML 1.0 (fifth edition) allows where, for the reader and the writer.
#pragma once

#include <galley/core/function_ref.h>
#include <galley/core/result.h>

#include <array>
#include <string_view>

namespace galley::xml {

/// Sets of ASCII characters. The last four hold what stands for itself in that place.
enum class Class : std::uint8_t {
    name_start = 1,
    name = 2,
    space = 4,
    in_markup = 8,
    in_text = 16,
    in_double_quotes = 32,
    in_single_quotes = 64,
};

inline constexpr std::array<std::uint8_t, 256> classes = [] {
    std::array<std::uint8_t, 256> table = {};
    for (std::size_t c = 0; c < 0x80; ++c) {
        const auto add = [&](Class set, bool is_in) {
            if (is_in) table[c] |= static_cast<std::uint8_t>(set);
        };
        const bool starts = ((c | 0x20U) >= 'a' && (c | 0x20U) <= 'z') || c == '_' || c == ':';
        const bool is_data = c >= ' ' && c != '<' && c != '&';
        add(Class::name_start, starts);
        add(Class::name, starts || (c >= '0' && c <= '9') || c == '-' || c == '.');
        add(Class::space, c == ' ' || c == '\t' || c == '\n' || c == '\r');
        add(Class::in_markup, c >= ' ' || c == '\t' || c == '\n' || c == '\r');
        add(Class::in_text, (is_data && c != ']') || c == '\t' || c == '\n');
        add(Class::in_double_quotes, is_data && c != '"');
        add(Class::in_single_quotes, is_data && c != '\'');
    }
    return table;
}();

[[nodiscard]] constexpr bool is_in(Class set, char c) {
    return (classes[static_cast<std::uint8_t>(c)] & static_cast<std::uint8_t>(set)) != 0;
}

[[nodiscard]] constexpr bool is_ascii(char c) {
    return static_cast<std::uint8_t>(c) < 0x80;
}

/// Whether a document may hold `character` at all, even as a reference.
[[nodiscard]] constexpr bool is_allowed(char32_t character) {
    if (character < ' ') return is_in(Class::space, static_cast<char>(character));
    return character < 0xD800 || (character >= 0xE000 && character < 0xFFFE) ||
           (character >= 0x10000 && character <= 0x10FFFF);
}

/// How many bytes at the start of `text` are in `set`.
[[nodiscard]] inline std::size_t ascii_run(Class set, std::string_view text) {
    std::size_t size = 0;
    while (size < text.size() && is_in(set, text[size])) ++size;
    return size;
}

[[nodiscard]] inline bool is_space(std::string_view text) {
    return ascii_run(Class::space, text) == text.size();
}

/// The size of the character beyond ASCII that `text` starts with, if it may stand where those of
/// `set` may. Otherwise 0.
[[nodiscard]] std::size_t wide_character_size(Class set, std::string_view text);

/// How many bytes at the start of `text` are in `set`, or may stand with it beyond ASCII.
[[nodiscard]] inline std::size_t character_run(Class set, std::string_view text) {
    std::string_view rest = text;
    while (true) {
        rest.remove_prefix(ascii_run(set, rest));
        if (rest.empty() || is_ascii(rest[0])) break;
        const std::size_t size = wide_character_size(set, rest);
        if (size == 0) break;
        rest.remove_prefix(size);
    }
    return text.size() - rest.size();
}

/// The size of the run of name characters, or of the name, that `text` starts with.
[[nodiscard]] inline std::size_t token_size(std::string_view text) {
    return character_run(Class::name, text);
}
[[nodiscard]] inline std::size_t name_size(std::string_view text) {
    const bool starts = !text.empty() && (is_in(Class::name_start, text[0]) ||
                                          wide_character_size(Class::name_start, text) != 0);
    return starts ? token_size(text) : 0;
}

/// Why XML cannot hold the character that `text` starts with; empty if it can.
[[nodiscard]] std::string fault_of_character(std::string_view text);

/// The character that `text` starts with, for a message: "'='", "a space", "U+00A0".
[[nodiscard]] std::string describe_character(std::string_view text);

/// The place of byte `to` of `text`, given that of byte `from`.
[[nodiscard]] Position advance(Position place, std::string_view text, std::size_t from,
                               std::size_t to);

/// One of 64 bits. Names that have different bits need not be compared.
[[nodiscard]] inline std::uint64_t name_bit(std::string_view name) {
    const std::size_t first = static_cast<std::uint8_t>(name.front());
    const std::size_t last = static_cast<std::uint8_t>(name.back());
    return std::uint64_t{1} << (first + 2 * last + 8 * name.size()) % 64;
}

/// `first_repeat` for many names. It sorts rather than hashes, so no choice of names slows it.
[[nodiscard]] std::optional<std::size_t>
first_repeat_by_sorting(std::size_t count, FunctionRef<std::string_view(std::size_t)> name_at);

/// The first of `count` names, none of them empty, that an earlier one equals.
template <class NameAt>
[[nodiscard]] std::optional<std::size_t> first_repeat(std::size_t count, NameAt name_at) {
    if (count > 32) return first_repeat_by_sorting(count, name_at);
    std::uint64_t seen = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const std::string_view name = name_at(i);
        const std::uint64_t bit = name_bit(name);
        for (std::size_t earlier = 0; (seen & bit) != 0 && earlier < i; ++earlier) {
            if (name_at(earlier) == name) return i;
        }
        seen |= bit;
    }
    return std::nullopt;
}

} // namespace galley::xml
