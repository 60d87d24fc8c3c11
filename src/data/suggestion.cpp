#include <galley_internal/data/suggestion.h>

#include <galley/core/text.h>
#include <galley_internal/data/nearest.h>

#include <algorithm>
#include <vector>

namespace galley {

std::string suggestion(std::string_view word, std::span<const std::string_view> candidates) {
    const std::optional<std::string_view> meant = nearest(word, candidates);
    return meant ? concat("; did you mean '", *meant, "'?") : std::string();
}

std::string type_suggestion(std::string_view name, std::span<const std::string> names) {
    std::string text = suggestion(name, std::vector<std::string_view>(names.begin(), names.end()));
    if (!text.empty()) return text;
    constexpr std::size_t most_shown = 12;
    for (std::size_t i = 0; i < std::min(names.size(), most_shown); ++i)
        text += concat(i == 0 ? "; the types are " : ", ", names[i]);
    if (names.size() > most_shown) text += concat(" and ", names.size() - most_shown, " more");
    return text;
}

} // namespace galley
