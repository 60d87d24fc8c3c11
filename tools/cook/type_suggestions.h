// What a reference may have meant that found an asset of the wrong type.

#pragma once

#include "cook/suggestions.h"

namespace galley {

/// Assets of one type, found by the names of their files without folders and extensions.
class AssetsByStem {
public:
    /// The assets must outlive it.
    explicit AssetsByStem(std::span<const Source* const> assets);
    AssetsByStem(const AssetsByStem&) = delete;
    AssetsByStem& operator=(const AssetsByStem&) = delete;

    /// The one that is named most like `named` and is not `asker`; null if none is close.
    [[nodiscard]] const Source* like(const Source& named, const Source& asker) const;

private:
    std::multimap<std::string, const Source*, std::less<>> assets_;
    std::optional<NameIndex> stems_; ///< they point into `assets_`
};

/// Help that says which kinds of file give `type`.
[[nodiscard]] std::string files_that_give(TypeCode type, const Toolset& toolset);

} // namespace galley
