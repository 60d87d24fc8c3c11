#include "processors/model/wavefront_text.h"

#include <galley/core/text.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace galley {
namespace {

bool is_blank(char c) {
    return static_cast<unsigned char>(c) <= ' ';
}

std::string_view unquoted(std::string_view text) {
    const bool is_quoted = text.size() >= 2 && text.front() == '"' && text.back() == '"';
    return is_quoted ? text.substr(1, text.size() - 2) : text;
}

std::optional<float> number_in(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (end != word.data() + word.size() && *end == ',' && !word.ends_with(',')) {
        std::string mended(word);
        std::ranges::replace(mended, ',', '.');
        return number_in(mended);
    }
    const bool is_sound = error == std::errc() && end == word.data() + word.size() &&
                          std::abs(value) <= std::numeric_limits<float>::max();
    return is_sound ? std::optional(static_cast<float>(value)) : std::nullopt;
}

/// One to three numbers, of which the third is for solid textures.
void take_pair(Statement& statement, Float2& pair) {
    for (float& value : pair) value = statement.take_number().value_or(value);
    statement.take_number();
}

/// Only a `#` between blanks surely starts a comment: 3ds Max has names like `Material #25`.
std::string_view before_comment(std::string_view line) {
    for (std::size_t at = line.find('#', 1); at != line.npos; at = line.find('#', at + 1)) {
        if (is_blank(line[at - 1]) && at + 1 < line.size() && is_blank(line[at + 1]))
            return line.substr(0, at);
    }
    return line;
}

} // namespace

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::string_view Statement::take_word() {
    while (rest.starts_with("\\\n")) rest = trimmed(rest.substr(2));
    std::size_t size = 0;
    while (size < rest.size() && !is_blank(rest[size]) && rest[size] != '#') ++size;
    if (size > 0 && rest.substr(size - 1).starts_with("\\\n")) --size;
    const std::string_view word = rest.substr(0, size);
    rest = trimmed(rest.substr(size));
    return word;
}

std::optional<float> Statement::take_number() {
    Statement after = *this;
    const std::optional<float> number = number_in(after.take_word());
    if (number) *this = after;
    return number;
}

std::optional<Statement> take_statement(std::string_view& text) {
    while (!text.empty()) {
        std::size_t end = std::min(text.find('\n'), text.size());
        const bool is_comment = trimmed(text.substr(0, end)).starts_with('#');
        while (!is_comment && end > 0 && end < text.size() && text[end - 1] == '\\') {
            end = std::min(text.find('\n', end + 1), text.size());
        }
        Statement statement = {.rest = trimmed(before_comment(text.substr(0, end)))};
        text.remove_prefix(std::min(end + 1, text.size()));
        statement.keyword = statement.take_word();
        if (!statement.keyword.empty()) return statement;
    }
    return std::nullopt;
}

std::vector<std::string_view> libraries_of(Statement mtllib) {
    const std::string_view whole = unquoted(mtllib.rest);
    std::vector<std::string_view> names;
    for (auto word = mtllib.take_word(); !word.empty(); word = mtllib.take_word()) {
        names.push_back(unquoted(word));
        if (!ascii_lower(names.back()).ends_with(".mtl")) return {whole};
    }
    return names;
}

std::optional<WavefrontMap> map_of(Statement statement) {
    const std::string keyword = ascii_lower(statement.keyword);
    constexpr std::string_view others[] = {"bump", "norm", "disp", "decal", "refl"};
    const bool is_map = keyword.starts_with("map_") || std::ranges::count(others, keyword) > 0;
    if (!is_map || keyword == "map_aat") return std::nullopt;

    constexpr std::string_view with_one_word[] = {"-blendu", "-blendv",  "-cc",  "-boost",
                                                  "-texres", "-imfchan", "-type"};
    WavefrontMap map;
    for (Statement next = statement;; statement = next) {
        const std::string_view option = next.take_word();
        if (Float2 unused = {}; option == "-t" || option == "-mm") {
            take_pair(next, unused);
        } else if (option == "-o" || option == "-s") {
            take_pair(next, option == "-o" ? map.offset : map.scale);
        } else if (option == "-bm") {
            map.strength = next.take_number().value_or(1);
        } else if (option == "-clamp") {
            map.clamps = next.take_word() == "on";
        } else if (std::ranges::count(with_one_word, option) > 0) {
            next.take_word();
        } else {
            break;
        }
    }
    map.path = unquoted(trimmed(statement.rest.substr(0, statement.rest.find(" -bm "))));
    return map.path.empty() ? std::nullopt : std::optional(map);
}

} // namespace galley
