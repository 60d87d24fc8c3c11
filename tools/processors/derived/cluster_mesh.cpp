#include "processors/derived/cluster_mesh.h"

#include "processors/derived/surface.h"

#include <meshoptimizer.h>

#include <algorithm>

namespace galley {
namespace {

template <std::size_t Width>
std::array<float, Width> value_at(const VertexStream* stream, std::size_t vertex, float absent) {
    std::array<float, Width> value;
    for (std::size_t i = 0; i < Width; ++i) {
        // Adding zero turns -0 into 0, so that equal values are equal bytes.
        value[i] = stream != nullptr ? stream->values[vertex * Width + i] + 0.0F : absent;
    }
    return value;
}

std::array<std::int16_t, 4> packed_normal(Point direction) {
    const double size = length(direction);
    const Point unit = size > 0 ? direction * (1 / size) : Point{0, 1, 0};
    const auto snorm = [](double x) { return static_cast<std::int16_t>(std::lround(x * 32767)); };
    return {snorm(unit.x), snorm(unit.y), snorm(unit.z), 0};
}

std::vector<std::uint32_t> places_of(std::span<const ClusterVertex> vertices) {
    std::vector<Float3> positions(vertices.size());
    std::ranges::transform(vertices, positions.begin(), &ClusterVertex::position);
    return first_of_equals(positions);
}

void smooth_normals(std::span<ClusterVertex> vertices, std::span<const std::uint32_t> indices) {
    const std::vector<std::uint32_t> places = places_of(vertices);
    std::vector<Point> sums(vertices.size());
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        const auto at = [&](std::size_t k) { return Point::of(vertices[indices[i + k]].position); };
        const Point area = Corners{at(0), at(1), at(2)}.area();
        for (const std::uint32_t index : indices.subspan(i, 3)) {
            sums[places[index]] = sums[places[index]] + area;
        }
    }
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        vertices[i].normal = packed_normal(sums[places[i]]);
    }
}

std::vector<ClusterVertex> vertices_of(const ImportedPart& part) {
    const VertexStream* normals = part.stream(Semantic::normal);
    const VertexStream* uvs = part.stream(Semantic::uv);
    const VertexStream* colors = part.stream(Semantic::color);
    std::vector<ClusterVertex> vertices(part.vertex_count());
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        ClusterVertex& vertex = vertices[i];
        vertex.position = value_at<3>(part.streams.data(), i, 0);
        vertex.uv = value_at<2>(uvs, i, 0);
        vertex.normal = packed_normal(Point::of(value_at<3>(normals, i, 0)));
        std::ranges::transform(value_at<4>(colors, i, 1), vertex.color.begin(), [](float x) {
            return static_cast<std::uint8_t>(std::lround(std::clamp(x, 0.0F, 1.0F) * 255));
        });
    }
    if (normals == nullptr) smooth_normals(vertices, part.indices);
    return vertices;
}

void append(ClusterMesh& mesh, const ImportedPart& part, std::uint32_t part_index) {
    const std::vector<ClusterVertex> vertices = vertices_of(part);
    std::vector<std::uint32_t> welded(vertices.size());
    const std::size_t count =
        meshopt_generateVertexRemap(welded.data(), part.indices.data(), part.indices.size(),
                                    vertices.data(), vertices.size(), sizeof(ClusterVertex));
    const auto base = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.resize(base + count);
    mesh.parts.resize(base + count, part_index);
    meshopt_remapVertexBuffer(&mesh.vertices[base], vertices.data(), vertices.size(),
                              sizeof(ClusterVertex), welded.data());
    for (std::size_t i = 0; i < part.indices.size(); i += 3) {
        const auto at = [&](std::size_t k) { return vertices[part.indices[i + k]].position; };
        if (at(0) == at(1) || at(1) == at(2) || at(2) == at(0)) continue;
        for (std::size_t k = 0; k < 3; ++k) {
            mesh.indices.push_back(base + welded[part.indices[i + k]]);
        }
    }
}

} // namespace

ClusterMesh cluster_mesh_of(const ImportedMesh& mesh) {
    ClusterMesh result;
    for (std::uint32_t i = 0; i < mesh.parts.size(); ++i) {
        if (mesh.parts[i].topology == Topology::triangles) append(result, mesh.parts[i], i);
    }
    result.places = places_of(result.vertices);
    return result;
}

} // namespace galley
