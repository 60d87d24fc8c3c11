#include "cook/type_suggestions.h"

#include <galley/core/text.h>
#include <galley_internal/data/nearest.h>

namespace galley {
namespace {

std::string stem_of(const Source& source) {
    std::string_view name = source.file->uri;
    name.remove_prefix(name.rfind('/') + 1);
    return ascii_lower(name.substr(0, name.rfind('.')));
}

} // namespace

AssetsByStem::AssetsByStem(std::span<const Source* const> assets) {
    for (const Source* asset : assets) assets_.emplace(stem_of(*asset), asset);
    std::vector<std::string_view> stems;
    for (const auto& [stem, asset] : assets_) {
        if (stems.empty() || stems.back() != stem) stems.push_back(stem);
    }
    stems_.emplace(std::move(stems));
}

const Source* AssetsByStem::like(const Source& named, const Source& asker) const {
    const std::string wanted = stem_of(named);
    std::vector<std::string_view> stems = stems_->around(wanted);
    while (const std::optional<std::string_view> stem = nearest(wanted, stems)) {
        for (auto [entry, end] = assets_.equal_range(*stem); entry != end; ++entry) {
            if (entry->second != &asker) return entry->second;
        }
        std::erase(stems, *stem);
    }
    return nullptr;
}

std::string files_that_give(TypeCode type, const Toolset& toolset) {
    std::string extensions;
    for (const Handler& handler : toolset.handlers) {
        if (handler.type_named(type) == nullptr) continue;
        for (const std::string_view extension : handler.extensions)
            extensions += concat(extensions.empty() ? "." : ", .", extension);
    }
    if (extensions.empty())
        return concat("no kind of file that this program knows gives ", type.text());
    return concat("name a file that gives ", type.text(),
                  ", or such a fragment of it: ", extensions);
}

} // namespace galley
