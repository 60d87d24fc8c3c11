#include "processors/derived/cluster_pages.h"

#include "processors/derived/cluster_hierarchy.h"

#include <galley/core/byte_stream.h>

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

/// Appends `cluster` to the last of `pages`, or to a new one if it does not fit.
Cluster place(const LooseCluster& cluster, const ClusterMesh& mesh, Buffer& pages,
              std::uint32_t page_size) {
    ByteWriter out(pages);
    const std::size_t size =
        cluster.vertices.size() * sizeof(ClusterVertex) + cluster.corners.size();
    if (const std::size_t room = page_size - pages.size() % page_size; size > room) {
        pages.resize(pages.size() + room);
    }
    Cluster record = cluster.record;
    record.page = static_cast<std::uint32_t>(pages.size() / page_size);
    record.offset = static_cast<std::uint32_t>(pages.size() % page_size);
    record.vertex_count = static_cast<std::uint16_t>(cluster.vertices.size());
    record.triangle_count = static_cast<std::uint16_t>(cluster.corners.size() / 3);
    for (const std::uint32_t vertex : cluster.vertices) out.value(mesh.vertices[vertex]);
    out.raw(cluster.corners);
    out.align(16);
    return record;
}

bool is_too_far_out(const ClusterVertex& vertex) {
    constexpr float farthest = 1e9F; // the library squares areas, in floats
    return std::ranges::any_of(vertex.position, [](float x) { return std::abs(x) > farthest; });
}

} // namespace

Result<ClusterPayloads> build_clusters(const ImportedMesh& mesh, std::uint32_t page_size,
                                       JobSystem& jobs) {
    const ClusterMesh welded = cluster_mesh_of(mesh);
    if (std::ranges::any_of(welded.vertices, is_too_far_out)) {
        return Error{ErrorCode::invalid, "a vertex lies too far out for clusters"};
    }
    ClusterPayloads payloads;
    std::vector<ClusterGroup> groups;
    std::vector<Cluster> clusters;
    for (const LooseGroup& group : build_cluster_hierarchy(welded, jobs)) {
        const auto first = static_cast<std::uint32_t>(clusters.size());
        for (const LooseCluster& cluster : group.clusters) {
            clusters.push_back(place(cluster, welded, payloads.pages, page_size));
            clusters.back().group = static_cast<std::uint32_t>(groups.size());
        }
        groups.push_back({.sphere = group.sphere,
                          .error = group.error,
                          .first_cluster = first,
                          .cluster_count = static_cast<std::uint32_t>(group.clusters.size()),
                          .first_page = clusters[first].page,
                          .page_count = clusters.back().page - clusters[first].page + 1});
    }
    const ClusterHeader header = {.page_size = page_size,
                                  .page_count = clusters.back().page + 1,
                                  .group_count = static_cast<std::uint32_t>(groups.size()),
                                  .cluster_count = static_cast<std::uint32_t>(clusters.size()),
                                  .material_count = static_cast<std::uint32_t>(mesh.parts.size())};
    payloads.pages.resize(std::size_t{header.page_count} * page_size);
    ByteWriter out(payloads.clusters);
    out.value(header);
    out.raw(bytes_of(std::span(groups)));
    out.raw(bytes_of(std::span(clusters)));
    return payloads;
}

} // namespace galley
