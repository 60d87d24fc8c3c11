// The simplifier's own error is an average over planes, and a surface may stray several times as
// far. So each result is measured, and one that strays too far is made again with a tighter goal.

#include "processors/derived/collision_builder.h"

#include "processors/derived/triangle_tree.h"

#include <meshoptimizer.h>

#include <algorithm>

namespace galley {
namespace {

constexpr int most_attempts = 8;
constexpr double most_steps = 32;

/// The side of a square as large as the average triangle.
double typical_size(const Surface& surface) {
    double area = 0;
    for (std::size_t i = 0; i < surface.triangles.size(); ++i) {
        area += length(surface.corners(i).area());
    }
    return std::sqrt(area / static_cast<double>(surface.triangles.size()));
}

/// Over a lattice on `triangle` that has its corners, the middles of its edges, and points about
/// `spacing` apart; or `farthest`, if that is more.
double farthest_point(const Corners& triangle, const TriangleTree& to, double spacing,
                      double farthest, std::uint32_t& hint) {
    const Point u = triangle.b - triangle.a;
    const Point v = triangle.c - triangle.a;
    const double longest = std::max({length(u), length(v), length(u - v)});
    const int steps = 2 * static_cast<int>(std::ceil(std::min(longest / spacing, most_steps) / 2));
    for (int i = 0; i <= steps; ++i) {
        for (int k = 0; i + k <= steps; ++k) {
            const Point point = triangle.a + (u * i + v * k) * (1.0 / steps);
            farthest = std::max(farthest, to.distance(point, hint, farthest));
        }
    }
    return farthest;
}

double farthest_point(const Surface& from, const TriangleTree& to, double spacing,
                      JobSystem& jobs) {
    constexpr std::size_t grain = 4096;
    std::vector<double> farthest(from.triangles.size() / grain + 1);
    jobs.parallel_for(from.triangles.size(), grain, [&](std::size_t begin, std::size_t end) {
        std::uint32_t hint = 0;
        double& found = farthest[begin / grain];
        for (std::size_t i = begin; i < end; ++i) {
            found = farthest_point(from.corners(i), to, spacing, found, hint);
        }
    });
    return std::ranges::max(farthest);
}

Surface simplified(const Surface& surface, float goal) {
    std::vector<std::uint32_t> indices(surface.triangles.size() * 3);
    indices.resize(meshopt_simplify(
        indices.data(), surface.triangles[0].data(), indices.size(), surface.positions[0].data(),
        surface.positions.size(), sizeof(Float3), 0, goal, meshopt_SimplifyErrorAbsolute, nullptr));
    return weld_surface(surface.positions, indices);
}

Buffer payload_of(const Surface& surface, double error) {
    return write_collision(
        {surface.positions, surface.triangles, surface.bounds(), static_cast<float>(error)});
}

} // namespace

Buffer build_collision(const Surface& surface, float max_error, JobSystem& jobs) {
    if (max_error == 0) return payload_of(surface, 0);
    const TriangleTree tree(surface);
    const double spacing = typical_size(surface);
    const Bounds box = surface.bounds();
    double goal = std::min<double>(max_error, length(Point::of(box.max) - Point::of(box.min)));
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
        const Surface coarse = simplified(surface, static_cast<float>(goal));
        if (coarse.triangles.size() == surface.triangles.size()) break;
        const double error =
            coarse.triangles.empty()
                ? HUGE_VAL
                : std::max(farthest_point(surface, TriangleTree(coarse), spacing, jobs),
                           farthest_point(coarse, tree, spacing, jobs));
        if (error <= max_error) return payload_of(coarse, error);
        goal *= std::clamp(max_error / error, 0.25, 0.75);
    }
    return payload_of(surface, 0);
}

} // namespace galley
