#include "os/shell_word.h"

#include <algorithm>

namespace galley {
namespace {

bool is_plain(char character) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                       "0123456789%+,-./:@_";
    return (character & 0x80) != 0 || plain.find(character) != plain.npos;
}

} // namespace

std::string shell_word(std::string_view text) {
    if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
    std::string word = "'";
    for (const char& character : text)
        word += character == '\'' ? "'\\''" : std::string_view(&character, 1);
    return word + '\'';
}

} // namespace galley
