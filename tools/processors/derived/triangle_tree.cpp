#include "processors/derived/triangle_tree.h"

#include "processors/geometry/placement.h"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace galley {
namespace {

constexpr std::size_t leaf_size = 4;

/// Each level halves the triangles, and leaves one node waiting.
constexpr std::size_t stack_size = 40;

/// From this many of its radii away, a node counts as one patch.
constexpr double far_radii = 2.5;

double squared_distance(Point point, const Bounds& box) {
    const auto gap = [&](double x, std::size_t axis) {
        return std::max({box.min[axis] - x, x - box.max[axis], 0.0});
    };
    const Point gaps = {gap(point.x, 0), gap(point.y, 1), gap(point.z, 2)};
    return dot(gaps, gaps);
}

/// The nearest point is on an edge that `point` lies beyond, or else straight below it.
double squared_distance(Point point, const Corners& triangle) {
    const Point normal = triangle.area();
    double nearest = HUGE_VAL;
    const auto try_edge = [&](Point from, Point to) {
        const Point edge = to - from;
        const Point offset = point - from;
        if (dot(cross(edge, offset), normal) >= 0) return;
        const Point gap = offset - edge * std::clamp(dot(offset, edge) / dot(edge, edge), 0.0, 1.0);
        nearest = std::min(nearest, dot(gap, gap));
    };
    try_edge(triangle.a, triangle.b);
    try_edge(triangle.b, triangle.c);
    try_edge(triangle.c, triangle.a);
    if (nearest != HUGE_VAL) return nearest;
    const double height = dot(point - triangle.a, normal);
    return height * height / dot(normal, normal);
}

/// `atan2` to within 0.00002, with the same bits on every CPU. The polynomial is formula 4.4.47 of
/// Abramowitz and Stegun.
double angle_of(double y, double x) {
    const double larger = std::max(std::abs(x), std::abs(y));
    if (larger == 0) return 0;
    const double t = std::min(std::abs(x), std::abs(y)) / larger;
    const double s = t * t;
    double angle =
        t * (0.9998660 + s * (-0.3302995 + s * (0.1801410 + s * (-0.0851330 + s * 0.0208351))));
    if (std::abs(y) > std::abs(x)) angle = std::numbers::pi / 2 - angle;
    if (x < 0) angle = std::numbers::pi - angle;
    return y < 0 ? -angle : angle;
}

/// By the formula of Van Oosterom and Strackee; positive from behind.
double solid_angle(Point point, const Corners& triangle) {
    const Point a = triangle.a - point;
    const Point b = triangle.b - point;
    const Point c = triangle.c - point;
    const double la = length(a);
    const double lb = length(b);
    const double lc = length(c);
    return 2 * angle_of(dot(a, cross(b, c)),
                        la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb);
}

std::size_t longest_axis(std::span<const std::uint32_t> indices, std::span<const Float3> points) {
    Bounds box = {points[indices[0]], points[indices[0]]};
    for (const std::uint32_t i : indices) box = merged(box, {points[i], points[i]});
    const Point size = Point::of(box.max) - Point::of(box.min);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

} // namespace

TriangleTree::TriangleTree(const Surface& surface)
    : surface_(&surface), order_(surface.triangles.size()), nodes_(1), patches_(1) {
    std::iota(order_.begin(), order_.end(), 0U);
    std::vector<Float3> centroids(order_.size());
    for (std::size_t i = 0; i < centroids.size(); ++i) {
        const auto [x, y, z] = surface.corners(i).centroid();
        centroids[i] = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
    }
    build(0, order_, centroids);
}

void TriangleTree::build(std::uint32_t node, std::span<std::uint32_t> triangles,
                         std::span<const Float3> centroids) {
    Bounds box = {centroids[triangles[0]], centroids[triangles[0]]};
    Patch patch;
    const auto add = [&](Point center, Point area, double weight) {
        patch = {patch.center + center * weight, patch.area + area, patch.weight + weight};
    };
    if (triangles.size() <= leaf_size) {
        std::ranges::sort(triangles); // so that sums do not depend on the standard library
        for (const std::uint32_t triangle : triangles) {
            const Corners corners = surface_->corners(triangle);
            add(corners.centroid(), corners.area(), length(corners.area()));
            for (const std::uint32_t index : surface_->triangles[triangle]) {
                box = merged(box, {surface_->positions[index], surface_->positions[index]});
            }
        }
        nodes_[node] = {box, static_cast<std::uint32_t>(triangles.data() - order_.data()),
                        static_cast<std::uint32_t>(triangles.size())};
    } else {
        const std::size_t axis = longest_axis(triangles, centroids);
        const std::size_t half = triangles.size() / 2;
        std::ranges::nth_element(triangles, triangles.begin() + static_cast<std::ptrdiff_t>(half),
                                 {},
                                 [&](std::uint32_t i) { return std::pair(centroids[i][axis], i); });
        const auto left = static_cast<std::uint32_t>(nodes_.size());
        nodes_.resize(left + 2);
        patches_.resize(left + 2);
        build(left, triangles.first(half), centroids);
        build(left + 1, triangles.subspan(half), centroids);
        for (const Patch& child : {patches_[left], patches_[left + 1]}) {
            add(child.center, child.area, child.weight);
        }
        box = merged(nodes_[left].box, nodes_[left + 1].box);
        nodes_[node] = {box, left};
    }
    patch.center = patch.center * (1 / patch.weight);
    const Point below = patch.center - Point::of(box.min);
    const Point above = Point::of(box.max) - patch.center;
    patch.radius = length(
        Point{std::max(below.x, above.x), std::max(below.y, above.y), std::max(below.z, above.z)});
    patches_[node] = patch;
}

double TriangleTree::distance(Point point, std::uint32_t& hint, double near_enough) const {
    struct Waiting {
        std::uint32_t node;
        double distance;
    };
    double nearest = squared_distance(point, surface_->corners(hint));
    std::array<Waiting, stack_size> stack;
    stack[0] = {0, 0};
    for (std::size_t size = 1; size > 0 && nearest > near_enough * near_enough;) {
        const Waiting next = stack[--size];
        if (next.distance >= nearest) continue;
        const Node& node = nodes_[next.node];
        if (node.count == 0) {
            Waiting near = {node.first, squared_distance(point, nodes_[node.first].box)};
            Waiting far = {node.first + 1, squared_distance(point, nodes_[node.first + 1].box)};
            if (far.distance < near.distance) std::swap(near, far);
            stack[size++] = far;
            stack[size++] = near;
            continue;
        }
        for (const std::uint32_t triangle : std::span(order_).subspan(node.first, node.count)) {
            const double candidate = squared_distance(point, surface_->corners(triangle));
            if (candidate >= nearest) continue;
            nearest = candidate;
            hint = triangle;
        }
    }
    return std::sqrt(nearest);
}

double TriangleTree::winding_number(Point point) const {
    double sum = 0;
    std::array<std::uint32_t, stack_size> stack;
    stack[0] = 0;
    for (std::size_t size = 1; size > 0;) {
        const std::uint32_t next = stack[--size];
        const Node& node = nodes_[next];
        const Patch& patch = patches_[next];
        const Point toward = patch.center - point;
        const double squared = dot(toward, toward);
        if (squared > far_radii * far_radii * patch.radius * patch.radius) {
            sum += dot(toward, patch.area) / (squared * std::sqrt(squared));
        } else if (node.count == 0) {
            stack[size++] = node.first;
            stack[size++] = node.first + 1;
        } else {
            for (const std::uint32_t triangle : std::span(order_).subspan(node.first, node.count)) {
                sum += solid_angle(point, surface_->corners(triangle));
            }
        }
    }
    return sum / (4 * std::numbers::pi);
}

} // namespace galley
