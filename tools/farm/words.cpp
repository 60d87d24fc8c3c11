#include "farm/words.h"

#include <galley/core/text.h>

#include <algorithm>
#include <charconv>

namespace galley::farm {

Result<std::vector<std::string>> split_words(std::string_view text) {
    std::vector<std::string> words;
    bool is_in_word = false;
    char quote = 0;
    for (const char character : text) {
        if (quote == 0 && (character == ' ' || character == '\t' || character == '\n')) {
            is_in_word = false;
            continue;
        }
        if (!std::exchange(is_in_word, true)) words.emplace_back();
        if (character == quote) {
            quote = 0;
        } else if (quote == 0 && (character == '\'' || character == '"')) {
            quote = character;
        } else {
            words.back() += character;
        }
    }
    if (quote != 0) return Error{ErrorCode::invalid, concat("a ", quote, " is not closed")};
    return words;
}

std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        if (const std::string_view line = take_field(text, '\n'); !line.empty())
            lines.push_back(line);
    }
    return lines;
}

std::string_view take_field(std::string_view& text, char separator) {
    const std::string_view field = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), field.size() + 1));
    return field;
}

std::optional<std::uint32_t> number_in(std::string_view text) {
    std::uint32_t number = 0;
    const char* const end = text.data() + text.size();
    const auto [rest, error] = std::from_chars(std::to_address(text.begin()), end, number);
    return error == std::errc() && rest == end ? std::optional(number) : std::nullopt;
}

void add_to_list(std::string& list, std::string_view separator, std::string_view item) {
    if (!list.empty()) list += separator;
    list += item;
}

} // namespace galley::farm
