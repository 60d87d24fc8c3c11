// The method is Morten Mikkelsen's ("Simulation of Wrinkled Surfaces Revisited", 2008). Corners
// that agree in position, normal and UV are one vertex, however they were indexed. Around it,
// triangles that share an edge and lie the same way up in the texture share a tangent: the mean of
// the directions in which u grows, each laid into the normal's plane and counted by the angle that
// its triangle has in that plane.

#include "processors/mesh/tangents.h"

#include "processors/geometry/point.h"
#include "processors/mesh/corner_fans.h"

namespace galley {
namespace {

/// How the texture lies on one triangle. Both are zero if it covers none of the texture.
struct Mapping {
    Float3 along_u = {}; ///< of unit length
    float sign = 0;      ///< -1 where it is mirrored
};

Mapping mapping_of(const ImportedPart& part, std::span<const float> uvs, std::size_t triangle) {
    const std::size_t a = part.indices[3 * triangle], b = part.indices[3 * triangle + 1],
                      c = part.indices[3 * triangle + 2];
    const auto edge_to = [&](std::size_t vertex) {
        const std::span<const float> positions = part.streams[0].values;
        return Point::at(positions, vertex) - Point::at(positions, a);
    };
    // A normal map's green points up, and v runs down.
    const auto right_to = [&](std::size_t vertex) { return double{uvs[2 * vertex]} - uvs[2 * a]; };
    const auto up_to = [&](std::size_t vertex) {
        return double{uvs[2 * a + 1]} - uvs[2 * vertex + 1];
    };
    const double area = right_to(b) * up_to(c) - up_to(b) * right_to(c);
    const Point along_u = (edge_to(b) * up_to(c) - edge_to(c) * up_to(b)).unit();
    if (area == 0 || along_u.is_zero()) return {};
    Mapping mapping = {.sign = area > 0 ? 1.F : -1.F};
    (along_u * mapping.sign).store(mapping.along_u.data());
    return mapping;
}

/// A triangle that has no way up of its own takes that of a neighbour, so it breaks no fan.
void lend_signs(std::span<Mapping> mappings, std::span<const std::uint32_t> welded,
                std::size_t vertex_count) {
    if (std::ranges::find(mappings, 0.F, &Mapping::sign) == mappings.end()) return;
    std::vector<float> at_vertex(vertex_count);
    for (std::size_t corner = 0; corner < welded.size(); ++corner) {
        if (float& sign = at_vertex[welded[corner]]; sign == 0) sign = mappings[corner / 3].sign;
    }
    for (std::size_t corner = 0; corner < welded.size(); ++corner) {
        float& sign = mappings[corner / 3].sign;
        if (sign == 0) sign = at_vertex[welded[corner]];
        if (sign == 0 && corner % 3 == 2) sign = 1;
    }
}

/// What one corner adds to its fan.
Point share_of(const ImportedPart& part, std::span<const float> normals, const Mapping& mapping,
               std::size_t corner) {
    const Point normal = Point::at(normals, part.indices[corner]);
    const auto position = [&](std::size_t of) {
        return Point::at(part.streams[0].values, part.indices[of]);
    };
    const auto toward = [&](std::size_t other) {
        return (position(other) - position(corner)).flattened(normal);
    };
    return Point::at(mapping.along_u, 0).flattened(normal) *
           angle_between(toward(next_corner(corner)), toward(previous_corner(corner)));
}

Point any_across(Point normal) {
    return (std::abs(normal.x) < 0.9 ? Point{1, 0, 0} : Point{0, 1, 0}).flattened(normal);
}

Fans split_at_mirrors(ImportedPart& part, std::uint16_t uv_set, std::span<Mapping> mappings,
                      JobSystem& jobs) {
    const std::span<const float> uvs = part.stream(Semantic::uv, uv_set)->values;
    for_each_index(jobs, mappings.size(), mesh_grain,
                   [&](std::size_t i) { mappings[i] = mapping_of(part, uvs, i); });
    const Column columns[] = {Column::of_floats(part.streams[0].values, 3),
                              Column::of_floats(part.stream(Semantic::normal)->values, 3),
                              Column::of_floats(uvs, 2)};
    const Indices welded = welded_indices(part, columns, jobs);
    lend_signs(mappings, welded, part.vertex_count());
    const auto lie_alike = [&](std::size_t a, std::size_t b) {
        return mappings[a].sign == mappings[b].sign;
    };
    return split_into_fans(part, welded, lie_alike, jobs);
}

} // namespace

void make_tangents(ImportedPart& part, std::uint16_t uv_set, JobSystem& jobs) {
    std::vector<Mapping> mappings(part.indices.size() / 3);
    const Fans fans = split_at_mirrors(part, uv_set, mappings, jobs);
    const std::span<const float> normals = part.stream(Semantic::normal)->values;

    // The shares of a batch of corners are found in parallel, and summed in their order.
    std::vector<Float4> sums(fans.count);
    std::vector<Float3> shares(std::min(part.indices.size(), 32 * mesh_grain));
    for (std::size_t first = 0; first < part.indices.size(); first += shares.size()) {
        const std::size_t count = std::min(shares.size(), part.indices.size() - first);
        for_each_index(jobs, count, mesh_grain, [&](std::size_t i) {
            share_of(part, normals, mappings[(first + i) / 3], first + i).store(shares[i].data());
        });
        for (std::size_t i = 0; i < count; ++i) {
            Float4& sum = sums[fans.of_corner[first + i]];
            for (std::size_t k = 0; k < 3; ++k) sum[k] += shares[i][k];
            sum[3] = mappings[(first + i) / 3].sign;
        }
    }

    std::vector<float> tangents(4 * part.vertex_count());
    for_each_index(jobs, part.vertex_count(), mesh_grain, [&](std::size_t vertex) {
        const Float4& sum = sums[fans.of_vertex[vertex]];
        const Point mean = Point::at(sum, 0).unit();
        (mean.is_zero() ? any_across(Point::at(normals, vertex)) : mean)
            .store(&tangents[4 * vertex]);
        tangents[4 * vertex + 3] = sum[3];
    });
    part.streams.push_back({Semantic::tangent, 0, std::move(tangents)});
}

} // namespace galley
