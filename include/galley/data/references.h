// The two ways in which a field can point at something else.
#pragma once

#include <galley/core/type_code.h>

#include <string>

namespace galley {

/// A field that names an asset of the type `Asset`, such as `Model`; `void` takes any. Cooking
/// checks it and makes it an edge of the catalog. Give `address` to `Registry::load`.
template <class Asset, EdgeKind Edge = EdgeKind::hard>
struct AssetRef {
    /// `assets:/Game/Boats/Ferry`, or empty for none. In a tool it may be a source's path.
    std::string address = {};

    explicit operator bool() const { return !address.empty(); }
    friend bool operator==(const AssetRef&, const AssetRef&) = default;
};

/// An object of a world. A field of this type still means the same object after saving, cooking
/// and instancing.
struct Entity {
    /// Means something only to the world that gave it out. The default is no entity.
    std::uint32_t id = 0xFFFFFFFF;

    explicit operator bool() const { return *this != Entity(); }
    friend auto operator<=>(const Entity&, const Entity&) = default;
};

} // namespace galley
