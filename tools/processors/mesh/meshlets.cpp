#include "processors/mesh/meshlets.h"

#include "processors/geometry/point.h"
#include "processors/mesh/pieces.h"

#include <meshoptimizer.h>

namespace galley {
namespace {

/// The meshlets of one piece, which count from the start of its own arrays.
struct Batch {
    std::vector<Meshlet> meshlets;
    Indices vertices;
    Buffer corners;
};

struct Wishes {
    std::size_t most_vertices, most_triangles;
    bool has_cones, keeps_order;
};

/// meshoptimizer's own sphere leaves out the triangles that have no area.
float radius_around(const Float3& center, std::span<const std::uint32_t> vertices,
                    std::span<const float> positions) {
    double square = 0;
    for (const std::uint32_t vertex : vertices) {
        const Point away = Point::at(positions, vertex) - Point::at(center, 0);
        square = std::max(square, dot(away, away));
    }
    return static_cast<float>(std::sqrt(square));
}

Batch build_batch(const Piece& piece, std::span<const float> all_positions, const Wishes& wishes) {
    constexpr std::size_t stride = 3 * sizeof(float);
    const Indices& indices = piece.indices;
    if (indices.empty()) return {};
    const std::vector<float> positions = gather(all_positions, 3, piece.vertices);
    const std::size_t count = piece.vertices.size();
    std::vector<meshopt_Meshlet> found(
        meshopt_buildMeshletsBound(indices.size(), wishes.most_vertices, wishes.most_triangles));
    Indices vertices(indices.size());
    Buffer corners(indices.size());
    const float cone_weight = wishes.has_cones ? 0.25F : 0;
    found.resize(wishes.keeps_order
                     ? meshopt_buildMeshletsScan(found.data(), vertices.data(), corners.data(),
                                                 indices.data(), indices.size(), count,
                                                 wishes.most_vertices, wishes.most_triangles)
                     : meshopt_buildMeshlets(found.data(), vertices.data(), corners.data(),
                                             indices.data(), indices.size(), positions.data(),
                                             count, stride, wishes.most_vertices,
                                             wishes.most_triangles, cone_weight));

    Batch batch;
    for (const meshopt_Meshlet& one : found) {
        const auto own = std::span(vertices).subspan(one.vertex_offset, one.vertex_count);
        std::uint8_t* triangles = &corners[one.triangle_offset];
        if (!wishes.keeps_order) {
            meshopt_optimizeMeshlet(own.data(), triangles, one.triangle_count, own.size());
        }
        const meshopt_Bounds bounds = meshopt_computeMeshletBounds(
            own.data(), triangles, one.triangle_count, positions.data(), count, stride);
        Float3 center = std::to_array(bounds.center);
        if (bounds.radius == 0) Point::at(positions, own[0]).store(center.data());
        Meshlet meshlet = {.center = center,
                           .radius = radius_around(center, own, positions),
                           .first_vertex = static_cast<std::uint32_t>(batch.vertices.size()),
                           .first_corner = static_cast<std::uint32_t>(batch.corners.size()),
                           .vertex_count = one.vertex_count,
                           .triangle_count = one.triangle_count};
        if (wishes.has_cones && bounds.radius > 0) {
            meshlet.cone_axis = std::to_array(bounds.cone_axis);
            meshlet.cone_cutoff = bounds.cone_cutoff;
        }
        batch.meshlets.push_back(meshlet);
        for (const std::uint32_t vertex : own) batch.vertices.push_back(piece.vertices[vertex]);
        batch.corners.insert(batch.corners.end(), triangles,
                             triangles + std::size_t{3} * one.triangle_count);
        batch.corners.resize((batch.corners.size() + 3) / 4 * 4);
    }
    return batch;
}

std::vector<Batch> build_batches(std::span<const std::uint32_t> triangles,
                                 std::span<const float> positions, const Wishes& wishes,
                                 JobSystem& jobs) {
    if (wishes.keeps_order) {
        Piece whole = {.indices = {triangles.begin(), triangles.end()}};
        whole.vertices = renumber(whole.indices);
        return {build_batch(whole, positions, wishes)};
    }
    const Pieces pieces(triangles, positions, jobs);
    std::vector<Batch> batches(pieces.size());
    for_each_index(jobs, pieces.size(), 1, [&](std::size_t i) {
        batches[i] = build_batch(pieces.take(i), positions, wishes);
    });
    return batches;
}

void append(BuiltMesh& mesh, const Batch& batch) {
    for (Meshlet meshlet : batch.meshlets) {
        meshlet.first_vertex += static_cast<std::uint32_t>(mesh.meshlet_vertices.size());
        meshlet.first_corner += static_cast<std::uint32_t>(mesh.meshlet_corners.size());
        mesh.meshlets.push_back(meshlet);
    }
    mesh.meshlet_vertices.insert(mesh.meshlet_vertices.end(), batch.vertices.begin(),
                                 batch.vertices.end());
    mesh.meshlet_corners.insert(mesh.meshlet_corners.end(), batch.corners.begin(),
                                batch.corners.end());
}

} // namespace

void add_meshlets(BuiltMesh& mesh, std::span<const float> positions, std::span<const PartUse> uses,
                  const MeshSettings& settings, JobSystem& jobs) {
    std::vector<std::vector<Batch>> batches(mesh.parts.size());
    for_each_index(jobs, mesh.parts.size(), 1, [&](std::size_t i) {
        if (mesh.parts[i].topology != Topology::triangles) return;
        const PartUse& use = uses[i % uses.size()];
        const Wishes wishes = {settings.meshlet_vertices, settings.meshlet_triangles,
                               !use.double_sided && !mesh.deforms(),
                               settings.keep_order || use.keeps_order};
        batches[i] = build_batches(mesh.indices_of(mesh.parts[i]), positions, wishes, jobs);
    });
    for (std::size_t i = 0; i < mesh.parts.size(); ++i) {
        MeshPart& part = mesh.parts[i];
        part.first_meshlet = static_cast<std::uint32_t>(mesh.meshlets.size());
        for (const Batch& batch : batches[i]) append(mesh, batch);
        part.meshlet_count = static_cast<std::uint32_t>(mesh.meshlets.size()) - part.first_meshlet;
    }
}

} // namespace galley
