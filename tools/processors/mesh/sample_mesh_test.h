// For tests: generated parts, and the mesh that is cooked from them.

#pragma once

#include "processors/geometry/point.h"
#include "processors/mesh/mesh_builder.h"

#include "support/results.h"

#include <functional>
#include <map>

namespace galley {

/// `side` by `side` squares over UVs from 0 to 1, facing +z where `place` is (u, v, 0).
inline ImportedPart sheet(std::uint32_t side, const std::function<Float3(float, float)>& place) {
    ImportedPart part = {{{Semantic::position}, {Semantic::uv}}};
    for (std::uint32_t i = 0; i < (side + 1) * (side + 1); ++i) {
        const std::uint32_t column = i % (side + 1), row = i / (side + 1);
        const float u = static_cast<float>(column) / static_cast<float>(side);
        const float v = static_cast<float>(row) / static_cast<float>(side);
        for (const float value : place(u, v)) part.streams[0].values.push_back(value);
        part.streams[1].values.insert(part.streams[1].values.end(), {u, v});
        if (column == side || row == side) continue;
        part.indices.insert(part.indices.end(),
                            {i, i + 1, i + side + 2, i, i + side + 2, i + side + 1});
    }
    return part;
}

inline float hill_height(float x, float y) {
    return 0.1F * std::sin(7 * x) * std::cos(5 * y);
}

inline Float3 hills(float x, float y) {
    return {x, y, hill_height(x, y)};
}

inline ImportedPart part_of(std::vector<float> positions, Indices indices) {
    return {{{Semantic::position, 0, std::move(positions)}}, std::move(indices)};
}

/// What to cook a mesh with.
struct SampleOptions {
    MeshSettings settings = {};
    PartUse use = {}; ///< of every part
    MeshPlacement placement = {};
    unsigned workers = 1;
};

inline Result<BuiltMesh> build(ImportedMesh& mesh, const SampleOptions& recipe) {
    JobSystem jobs({.workers = recipe.workers});
    const std::vector<PartUse> uses(mesh.parts.size(), recipe.use);
    return build_mesh(mesh, uses, recipe.placement, recipe.settings, jobs);
}

/// A mesh that has gone through its payload.
struct CookedMesh {
    explicit CookedMesh(ImportedMesh mesh, const SampleOptions& recipe = {})
        : built(must(build(mesh, recipe))), payload(write_mesh(built.content())),
          view(must(MeshView::open(payload))) {}
    explicit CookedMesh(ImportedPart part, const SampleOptions& recipe = {})
        : CookedMesh(ImportedMesh{"", {std::move(part)}}, recipe) {}
    CookedMesh(const CookedMesh&) = delete;

    [[nodiscard]] VertexAttribute attribute(Semantic semantic, std::uint16_t set = 0) const {
        return view.find_attribute(semantic, set).value();
    }

    /// At the index `at`.
    [[nodiscard]] Float4 corner(Semantic semantic, std::uint32_t at) const {
        return view.value(attribute(semantic), view.index(at));
    }

    BuiltMesh built;
    Buffer payload;
    MeshView view;
};

inline Point direction_of(const Float4& value) {
    return Point::at(value, 0);
}

} // namespace galley
