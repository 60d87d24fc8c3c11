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

/// Tells inside from outside along one row of samples. Away from the surface the winding number
/// changes slowly, so a clear verdict holds for half the way there.
class RowJudge {
public:
    RowJudge(const TriangleTree& tree, const Bounds& box) : tree_(&tree), box_(box) {}

    /// `distance` is to the surface. The x of `point` must rise from call to call.
    bool is_inside(Point point, double distance) {
        if (point.x < settled_until_) return verdict_;
        const auto is_within = [&](double x, std::size_t axis) {
            return x > box_.min[axis] && x < box_.max[axis];
        };
        if (!is_within(point.x, 0) || !is_within(point.y, 1) || !is_within(point.z, 2))
            return false;
        // Its sign is that of the triangles, which may be inside out.
        const double margin = std::abs(tree_->winding_number(point)) - least_winding_inside;
        constexpr double clear_margin = 0.3;
        if (std::abs(margin) > clear_margin) settled_until_ = point.x + distance / 2;
        verdict_ = margin > 0;
        return verdict_;
    }

private:
    const TriangleTree* tree_;
    Bounds box_;
    double settled_until_ = -HUGE_VAL;
    bool verdict_ = false;
};

/// In cells, so that floats hold them whatever the size of the mesh.
std::vector<float> distances_on(const DistanceFieldHeader& grid, const Surface& surface,
                                bool has_inside, JobSystem& jobs) {
    const TriangleTree tree(surface);
    const Bounds box = surface.bounds();
    const auto [width, height, depth] = grid.size;
    std::vector<float> distances(std::size_t{width} * height * depth);
    jobs.parallel_for(std::size_t{height} * depth, 4, [&](std::size_t begin, std::size_t end) {
        std::uint32_t hint = 0;
        for (std::size_t row = begin; row < end; ++row) {
            const std::size_t y = row % height;
            const std::size_t z = row / height;
            RowJudge judge(tree, box);
            for (std::size_t x = 0; x < width; ++x) {
                const Point cell = {static_cast<double>(x), static_cast<double>(y),
                                    static_cast<double>(z)};
                const Point point = Point::of(grid.origin) + cell * grid.spacing;
                const double distance = tree.distance(point, hint);
                const double sign = has_inside && judge.is_inside(point, distance) ? -1 : 1;
                distances[row * width + x] = static_cast<float>(sign * distance / grid.spacing);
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
    const std::vector<float> distances = distances_on(header, surface, settings.has_inside, jobs);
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
