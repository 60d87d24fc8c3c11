#include "processors/derived/surface.h"

#include "processors/geometry/placement.h"

#include <meshoptimizer.h>

#include <algorithm>

namespace galley {

Bounds Surface::bounds() const {
    if (positions.empty()) return {};
    Bounds box = {positions[0], positions[0]};
    for (const Float3& position : positions) box = merged(box, {position, position});
    return box;
}

std::vector<std::uint32_t> first_of_equals(std::span<const Float3> positions) {
    std::vector<std::uint32_t> first(positions.size());
    if (positions.empty()) return first;
    meshopt_generatePositionRemap(first.data(), positions[0].data(), positions.size(),
                                  sizeof(Float3));
    return first;
}

Surface weld_surface(std::span<const Float3> positions, std::span<const std::uint32_t> indices) {
    const std::vector<std::uint32_t> first = first_of_equals(positions);
    Surface surface;
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        CollisionTriangle triangle = {first[indices[i]], first[indices[i + 1]],
                                      first[indices[i + 2]]};
        const auto at = [&](std::size_t corner) { return Point::of(positions[triangle[corner]]); };
        if (length(Corners{at(0), at(1), at(2)}.area()) == 0) continue;
        std::ranges::rotate(triangle, std::ranges::min_element(triangle));
        surface.triangles.push_back(triangle);
    }
    std::ranges::sort(surface.triangles);
    const auto repeats = std::ranges::unique(surface.triangles);
    surface.triangles.erase(repeats.begin(), repeats.end());

    constexpr std::uint32_t unused = UINT32_MAX;
    std::vector<std::uint32_t> kept(positions.size(), unused);
    for (CollisionTriangle& triangle : surface.triangles) {
        for (std::uint32_t& index : triangle) {
            if (kept[index] == unused) {
                kept[index] = static_cast<std::uint32_t>(surface.positions.size());
                surface.positions.push_back(positions[index]);
            }
            index = kept[index];
        }
    }
    return surface;
}

Surface surface_of(const ImportedMesh& mesh) {
    std::vector<Float3> positions;
    std::vector<std::uint32_t> indices;
    for (const ImportedPart& part : mesh.parts) {
        if (part.topology != Topology::triangles) continue;
        const auto base = static_cast<std::uint32_t>(positions.size());
        for (const std::uint32_t index : part.indices) indices.push_back(base + index);
        const std::vector<float>& values = part.streams[0].values;
        for (std::size_t i = 0; i < values.size(); i += 3) {
            positions.push_back({values[i], values[i + 1], values[i + 2]});
        }
    }
    return weld_surface(positions, indices);
}

} // namespace galley
