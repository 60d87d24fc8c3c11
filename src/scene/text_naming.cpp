#include "scene/text_naming.h"

#include <galley/core/text.h>
#include <galley_internal/core/uri.h>
#include <galley_internal/data/suggestion.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace galley::text {
namespace {

bool can_be_key(std::string_view text) {
    return !text.empty() && text.find('/') == text.npos;
}

struct Namesakes {
    std::size_t count = 0;
    std::size_t seen = 0;
};

} // namespace

std::vector<std::string> keys_for(std::span<const Label> labels) {
    std::vector<std::string> keys(labels.size());
    std::unordered_set<std::string_view> taken(labels.size());
    const auto take = [&](std::size_t index, std::string key) {
        if (!taken.contains(key)) taken.insert(keys[index] = std::move(key));
    };

    std::unordered_map<std::string_view, Namesakes> names(labels.size());
    for (std::size_t i = 0; i < labels.size(); ++i) {
        ++names[labels[i].name].count;
        if (can_be_key(labels[i].id)) take(i, std::string(labels[i].id));
    }
    for (std::size_t i = 0; i < labels.size(); ++i) {
        const std::string_view name = labels[i].name;
        if (keys[i].empty() && can_be_key(name) && names[name].count == 1)
            take(i, std::string(name));
    }
    for (std::size_t i = 0; i < labels.size(); ++i) {
        const std::size_t number = ++names[labels[i].name].seen;
        if (!keys[i].empty()) continue;
        std::string key = concat(labels[i].name, '~', number);
        std::ranges::replace(key, '/', '_');
        while (taken.contains(key)) key += concat('~', i);
        take(i, std::move(key));
    }
    return keys;
}

Error no_such_object(std::string_view wanted, std::span<const Label> objects,
                     std::string_view scope, Position place) {
    const auto namesakes = std::ranges::count(objects, wanted, &Label::name);
    if (namesakes > 1) {
        return {ErrorCode::invalid,
                concat("several objects of ", scope, " are called '", wanted,
                       "'; give the one that is meant an 'id', and name that"),
                place};
    }
    std::vector<std::string_view> keys(objects.size());
    std::ranges::transform(objects, keys.begin(), &Label::id);
    std::string hint = suggestion(wanted, keys);
    if (namesakes == 1) {
        hint = concat("; the one of that name goes by '",
                      std::ranges::find(objects, wanted, &Label::name)->id, '\'');
    }
    if (hint.empty()) hint = "; name an object by its id, or if it has none by its name";
    return {ErrorCode::invalid, concat(scope, " has no object '", wanted, '\'', hint), place};
}

Result<void> check_is_address(const DataNode& text) {
    if (AssetUri::parse(*text.as_string())) return {};
    return Error{ErrorCode::invalid,
                 concat('\'', *text.as_string(), "' is no address; a game knows assets only as ",
                        AssetUri::scheme, "..., which `galley ls` lists"),
                 text.position()};
}

} // namespace galley::text
