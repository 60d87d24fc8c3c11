#include "processors/derived/distance_field_builder.h"

#include "processors/derived/triangle_tree.h"

#include <galley/formats/distance_field.h>

#include <algorithm>

namespace galley {
namespace {

/// Next to a flat sheet the winding number comes near one half. It must not count as inside, even
/// with the tree's error on top.
constexpr double least_winding_inside = 0.6;

/// Cubic cells, with the mesh in their middle.
DistanceFieldHeader grid_around(const Bounds& box, const DistanceFieldSettings& settings) {
    const auto side = [&](std::size_t axis) { return double{box.max[axis]} - box.min[axis]; };
    const double longest = std::max({side(0), side(1), side(2)});
    DistanceFieldHeader grid = {.spacing = static_cast<float>(longest / settings.resolution)};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double cells =
            std::ceil(side(axis) / longest * settings.resolution) + 2 * settings.padding;
        grid.size[axis] = static_cast<std::uint32_t>(cells) + 1;
        grid.origin[axis] =
            static_cast<float>(box.min[axis] + (side(axis) - cells * grid.spacing) / 2);
    }
    return grid;
}

/// In cells, so that floats hold them whatever the size of the mesh.
std::vector<float> distances_on(const DistanceFieldHeader& grid, const TriangleTree& tree,
                                bool has_inside, JobSystem& jobs) {
    const auto [width, height, depth] = grid.size;
    std::vector<float> distances(std::size_t{width} * height * depth);
    jobs.parallel_for(std::size_t{height} * depth, 4, [&](std::size_t begin, std::size_t end) {
        std::uint32_t hint = 0;
        for (std::size_t row = begin; row < end; ++row) {
            const std::size_t y = row % height;
            const std::size_t z = row / height;
            for (std::size_t x = 0; x < width; ++x) {
                const Point cell = {static_cast<double>(x), static_cast<double>(y),
                                    static_cast<double>(z)};
                const Point point = Point::of(grid.origin) + cell * grid.spacing;
                const auto distance = static_cast<float>(tree.distance(point, hint) / grid.spacing);
                // The sign of the winding number is that of the triangles, which may be inside out.
                const bool is_inside =
                    has_inside && std::abs(tree.winding_number(point)) > least_winding_inside;
                distances[row * width + x] = is_inside ? -distance : distance;
            }
        }
    });
    return distances;
}

} // namespace

Result<Buffer> build_distance_field(const Surface& surface, const DistanceFieldSettings& settings,
                                    JobSystem& jobs) {
    DistanceFieldHeader header = grid_around(surface.bounds(), settings);
    constexpr float largest_spacing = 1e30F;
    if (!std::isnormal(header.spacing) || header.spacing > largest_spacing) {
        return Error{ErrorCode::invalid, "it is too small or too large for a distance field"};
    }
    const std::vector<float> distances =
        distances_on(header, TriangleTree(surface), settings.has_inside, jobs);
    float range = 0;
    for (const float distance : distances) range = std::max(range, std::abs(distance));
    header.range = range * header.spacing;

    Buffer payload(sizeof header + distances.size() * sizeof(std::int16_t));
    store(payload.data(), header);
    const double scale = range > 0 ? INT16_MAX / double{range} : 0;
    for (std::size_t i = 0; i < distances.size(); ++i) {
        store(&payload[sizeof header + i * sizeof(std::int16_t)],
              static_cast<std::int16_t>(std::lround(distances[i] * scale)));
    }
    return payload;
}

} // namespace galley
