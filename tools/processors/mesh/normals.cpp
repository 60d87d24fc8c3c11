#include "processors/mesh/normals.h"

#include "processors/geometry/point.h"
#include "processors/mesh/corner_fans.h"
#include "processors/mesh/part_edits.h"

#include <numeric>

namespace galley {
namespace {

/// Zero for a triangle without area.
Point normal_of(const Indices& indices, std::span<const float> positions, std::size_t triangle) {
    const auto corner = [&](std::size_t k) {
        return Point::at(positions, indices[3 * triangle + k]);
    };
    return cross(corner(1) - corner(0), corner(2) - corner(0)).unit();
}

void store_or_up(Point normal, float* to) {
    (normal.is_zero() ? Point{0, 1, 0} : normal).store(to);
}

/// For a part in which each corner is a vertex.
std::vector<float> flat_normals(const Indices& indices, std::span<const float> positions,
                                JobSystem& jobs) {
    std::vector<float> normals(positions.size());
    for_each_index(jobs, indices.size() / 3, mesh_grain, [&](std::size_t triangle) {
        const Point normal = normal_of(indices, positions, triangle);
        for (std::size_t k = 0; k < 3; ++k) store_or_up(normal, &normals[9 * triangle + 3 * k]);
    });
    return normals;
}

/// A triangle counts by its angle at the vertex, so it does not matter how a polygon was split.
std::vector<float> smooth_normals(const Indices& indices, std::span<const float> positions,
                                  const Fans& fans) {
    std::vector<Point> sums(fans.count);
    for (std::size_t triangle = 0; triangle < indices.size() / 3; ++triangle) {
        const Point normal = normal_of(indices, positions, triangle);
        for (std::size_t corner = 3 * triangle; corner < 3 * triangle + 3; ++corner) {
            const auto toward = [&](std::size_t other) {
                return (Point::at(positions, indices[other]) -
                        Point::at(positions, indices[corner]))
                    .unit();
            };
            Point& sum = sums[fans.of_corner[corner]];
            sum = sum + normal * angle_between(toward(next_corner(corner)),
                                               toward(previous_corner(corner)));
        }
    }
    std::vector<float> normals(positions.size());
    for (std::size_t vertex = 0; vertex < fans.of_vertex.size(); ++vertex) {
        store_or_up(sums[fans.of_vertex[vertex]].unit(), &normals[3 * vertex]);
    }
    return normals;
}

Fans split_at_creases(ImportedPart& part, float smooth_angle, JobSystem& jobs) {
    constexpr double slack = 1e-5; // so that a right angle is within 90 degrees
    const double limit = smooth_angle * std::numbers::pi / 180 + slack;
    const std::span<const float> positions = part.streams[0].values;
    const Column column = Column::of_floats(positions, 3);
    std::vector<Point> faces(part.indices.size() / 3);
    for_each_index(jobs, faces.size(), mesh_grain,
                   [&](std::size_t i) { faces[i] = normal_of(part.indices, positions, i); });
    const auto is_smooth = [&](std::size_t a, std::size_t b) {
        return faces[a].is_zero() || faces[b].is_zero() ||
               angle_between(faces[a], faces[b]) <= limit;
    };
    return split_into_fans(part, welded_indices(part, {&column, 1}, jobs), is_smooth, jobs);
}

} // namespace

void make_normals(ImportedPart& part, float smooth_angle, JobSystem& jobs) {
    std::optional<Fans> fans;
    if (smooth_angle > 0) {
        fans = split_at_creases(part, smooth_angle, jobs);
    } else {
        keep_vertices(part, part.indices);
        std::iota(part.indices.begin(), part.indices.end(), 0U);
    }
    const auto normals_at = [&](std::span<const float> positions) {
        return fans ? smooth_normals(part.indices, positions, *fans)
                    : flat_normals(part.indices, positions, jobs);
    };

    const std::vector<float>& positions = part.streams[0].values;
    std::vector<float> normals = normals_at(positions);
    for (PartMorph& morph : part.morphs) {
        const std::span<const float> moves = morph.delta(Semantic::position);
        if (moves.empty()) continue;
        std::vector<float> moved(positions.size()); // at half the size, which cannot overflow
        for (std::size_t i = 0; i < moved.size(); ++i) {
            moved[i] = positions[i] / 2 + moves[i] / 2;
        }
        std::vector<float> turns = normals_at(moved);
        for (std::size_t i = 0; i < normals.size(); ++i) turns[i] -= normals[i];
        morph.deltas.push_back({Semantic::normal, 0, std::move(turns)});
    }
    part.streams.push_back({Semantic::normal, 0, std::move(normals)});
}

} // namespace galley
