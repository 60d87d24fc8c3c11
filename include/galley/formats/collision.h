// A `COL` payload: the surface of a mesh for a physics engine. Vertices are welded, so triangles
// that touch share indices. It refers to nothing, so a server can keep it alone.
//
//   COLL  one record: the bounds, and the error of simplification
//   POSN  three floats a vertex
//   TRIS  three u32 a triangle

#pragma once

#include <galley/core/result.h>
#include <galley/formats/asset_type.h>
#include <galley/formats/geometry.h>

namespace galley {

/// Three vertices, counter-clockwise when seen from outside.
using CollisionTriangle = std::array<std::uint32_t, 3>;

/// All that a collision mesh is written from. Someone else owns it.
struct CollisionContent {
    std::span<const Float3> positions;
    std::span<const CollisionTriangle> triangles;
    Bounds bounds;
    float error = 0;
};

/// A cooked collision mesh, viewed in place. Valid while the bytes that it was opened on live.
class CollisionView {
public:
    /// What a catalog must say of an asset for it to be opened as this.
    [[nodiscard]] static AssetType type();

    /// Checks every offset and index, so `payload` may be untrusted.
    [[nodiscard]] static Result<CollisionView> open(Bytes payload);

    /// In the space of the mesh that it was made from. No two are equal.
    [[nodiscard]] std::span<const Float3> positions() const { return content_.positions; }

    /// Each has an area, and none occurs twice.
    [[nodiscard]] std::span<const CollisionTriangle> triangles() const {
        return content_.triangles;
    }

    /// Holds every position.
    [[nodiscard]] const Bounds& bounds() const { return content_.bounds; }

    /// The largest distance that was measured between this surface and the mesh's.
    [[nodiscard]] float error() const { return content_.error; }

private:
    CollisionView() = default;

    CollisionContent content_;
};

/// A payload for `CollisionView`.
[[nodiscard]] Buffer write_collision(const CollisionContent& collision);

} // namespace galley
