// Artists put a map's kind at the end of its name, so the last word that says anything decides.
// A word that also names things ("metal", "mask") counts only where a suffix stands: `metal_door`
// is a colour texture and `door_metal_2k` is not.

#include <galley/core/text.h>

#include "processors/texture/texture_settings.h"

#include <algorithm>
#include <ranges>

namespace galley {
namespace {

/// Where a word must stand to count.
enum class Place : std::uint8_t {
    anywhere,
    last,        ///< only numbers, sizes and fillers follow it
    before_size, ///< last, and a size such as `2k` follows it: `chair_arm_2k`, not `robot_arm`
};

struct RoleWords {
    TextureRole role;
    Place place;
    std::string_view words;
};

constexpr RoleWords role_words[] = {
    {TextureRole::color, Place::anywhere,
     "albedo basecolor color colormap colour diff diffuse emission emissive"},
    {TextureRole::normal, Place::anywhere, "normaldx normalgl normalmap nrm"},
    {TextureRole::normal, Place::last, "n nor norm normal normals"},
    {TextureRole::data, Place::anywhere,
     "ao glossiness metallic metallicroughness metalness occlusion orm rma roughness "
     "roughnessmetallic smoothness"},
    {TextureRole::data, Place::last, "data gloss metal rough"},
    {TextureRole::data, Place::before_size, "arm"},
    {TextureRole::mask, Place::last, "mask opacity"},
    {TextureRole::height, Place::anywhere, "displacement heightmap"},
    {TextureRole::height, Place::last, "bump disp height"},
    {TextureRole::lut, Place::anywhere, "lut"},
};

constexpr std::string_view fillers = "directx dx gl map ogl opengl tex texture";

bool is_upper(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/// Bytes beyond ASCII count, so that they do not cut a word of another language in pieces.
bool is_lower(char letter) {
    return (letter >= 'a' && letter <= 'z') || static_cast<unsigned char>(letter) >= 0x80;
}

/// The length of the word that `text` starts with: `wall`, `Normal`, `AO` (of `AOMap`), `01`, `2K`.
std::size_t word_length(std::string_view text) {
    std::size_t end = 0;
    const auto at = [&](std::size_t index) { return index < text.size() ? text[index] : ' '; };
    if (is_digit(at(0))) {
        while (is_digit(at(end))) ++end;
        return (at(end) == 'k' || at(end) == 'K') && !is_lower(at(end + 1)) ? end + 1 : end;
    }
    while (is_upper(at(end))) ++end;
    if (end > 1) return is_lower(at(end)) ? end - 1 : end;
    while (is_lower(at(end))) ++end;
    return end;
}

std::vector<std::string> words_of(std::string_view text) {
    std::vector<std::string> words;
    while (!text.empty()) {
        const std::size_t length = word_length(text);
        if (length != 0) words.push_back(ascii_lower(text.substr(0, length)));
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return words;
}

/// `word` as a part of `list`, whose words have spaces between them; empty if it is not there.
std::string_view find_word(std::string_view list, std::string_view word) {
    while (!list.empty()) {
        const std::string_view first = list.substr(0, list.find(' '));
        if (first == word) return first;
        list.remove_prefix(std::min(first.size() + 1, list.size()));
    }
    return {};
}

} // namespace

RoleGuess guess_role(std::string_view file_name) {
    const std::vector<std::string> words = words_of(file_name.substr(0, file_name.rfind('.')));
    Place place = Place::last;
    for (const std::string& word : std::views::reverse(words)) {
        for (const RoleWords& entry : role_words) {
            const std::string_view found = find_word(entry.words, word);
            if (!found.empty() && entry.place <= place) return {entry.role, found};
        }
        if (is_digit(word.front())) {
            if (place == Place::last && word.back() == 'k') place = Place::before_size;
        } else if (find_word(fillers, word).empty()) {
            place = Place::anywhere;
        }
    }
    return {};
}

} // namespace galley
