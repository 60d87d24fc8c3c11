#pragma once

#include "pack/patch/build_diff.h"

namespace galley {

/// What a reader of a type must agree with.
struct TypeShape {
    Digest signature;
    std::uint32_t version = 0;

    friend auto operator<=>(const TypeShape&, const TypeShape&) = default;
};

/// A type that has another shape in the new build.
struct TypeChange {
    std::string name; ///< the code of a type of asset, or the name of a registered type
    bool is_registered = false;
    TypeShape before, after;
    std::vector<std::string_view> assets = {}; ///< the addresses that show it, in order
};

/// Compares the old and new types of the assets that `diff` has: their own, and those of the
/// records in data, levels and prefabs. Records in remote bundles that are not there go unseen.
[[nodiscard]] Result<std::vector<TypeChange>>
find_type_changes(const OpenedBuild& from, const OpenedBuild& to, const BuildDiff& diff);

} // namespace galley
