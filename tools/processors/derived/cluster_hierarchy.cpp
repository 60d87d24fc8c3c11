#include "processors/derived/cluster_hierarchy.h"

#include "processors/geometry/point.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cfloat>
#include <map>
#include <numeric>

namespace galley {
namespace {

using Indices = std::vector<std::uint32_t>;

constexpr std::size_t clusters_in_a_group = 12;

/// A group that would keep more of its triangles than this waits for other neighbours.
constexpr double most_kept = 0.85;

/// How much a change of normal and of colour counts, beside a move across the whole group.
constexpr std::array<float, 6> attribute_weights = {0.25F, 0.25F, 0.25F, 0.5F, 0.5F, 0.5F};

/// Some triangles over vertices of their own, so that working on them takes no time or memory in
/// step with the whole mesh.
struct Excerpt {
    Indices originals; ///< for each vertex, the mesh's
    Indices indices;
    std::vector<Float3> positions;

    Excerpt(const ClusterMesh& mesh, Indices triangles)
        : originals(triangles), indices(std::move(triangles)) {
        std::ranges::sort(originals);
        originals.erase(std::ranges::unique(originals).begin(), originals.end());
        for (std::uint32_t& index : indices) {
            index = static_cast<std::uint32_t>(std::ranges::lower_bound(originals, index) -
                                               originals.begin());
        }
        positions.reserve(originals.size());
        for (const std::uint32_t vertex : originals) {
            positions.push_back(mesh.vertices[vertex].position);
        }
    }
};

/// The radius is worked out again and rounded up: the library's may fall short by a rounding.
ClusterSphere sphere_around(std::span<const ClusterSphere> spheres) {
    const meshopt_Bounds bounds =
        meshopt_computeSphereBounds(spheres[0].center.data(), spheres.size(), sizeof(ClusterSphere),
                                    &spheres[0].radius, sizeof(ClusterSphere));
    const Float3 center = std::to_array(bounds.center);
    double radius = 0;
    for (const ClusterSphere& inner : spheres) {
        radius =
            std::max(radius, length(Point::of(inner.center) - Point::of(center)) + inner.radius);
    }
    return {center, std::nextafter(static_cast<float>(radius), FLT_MAX)};
}

LooseCluster cluster_of(const Excerpt& excerpt, std::span<std::uint32_t> vertices,
                        std::span<std::uint8_t> corners) {
    meshopt_optimizeMeshlet(vertices.data(), corners.data(), corners.size() / 3, vertices.size());
    const meshopt_Bounds bounds = meshopt_computeMeshletBounds(
        vertices.data(), corners.data(), corners.size() / 3, excerpt.positions[0].data(),
        excerpt.positions.size(), sizeof(Float3));
    LooseCluster cluster = {.corners = {corners.begin(), corners.end()}};
    std::vector<ClusterSphere> points;
    for (const std::uint32_t vertex : vertices) {
        cluster.vertices.push_back(excerpt.originals[vertex]);
        points.push_back({excerpt.positions[vertex]});
    }
    cluster.record = {.sphere = sphere_around(points),
                      .cone_axis = std::to_array(bounds.cone_axis),
                      .cone_cutoff = bounds.cone_cutoff};
    return cluster;
}

std::vector<LooseCluster> cut_into_clusters(const ClusterMesh& mesh, const Indices& triangles) {
    std::map<std::uint32_t, Indices> by_part;
    for (auto corner = triangles.begin(); corner != triangles.end(); corner += 3) {
        // A corner that has moved onto the border of two parts may have taken the other's vertex.
        const std::uint32_t second = mesh.parts[corner[1]];
        Indices& part = by_part[second == mesh.parts[corner[2]] ? second : mesh.parts[corner[0]]];
        part.insert(part.end(), corner, corner + 3);
    }
    std::vector<LooseCluster> clusters;
    for (auto& [part, indices] : by_part) {
        const Excerpt excerpt(mesh, std::move(indices));
        const std::size_t count = excerpt.indices.size();
        std::vector<meshopt_Meshlet> meshlets(
            meshopt_buildMeshletsBound(count, Cluster::max_vertices, Cluster::max_triangles));
        Indices vertices(count);
        std::vector<std::uint8_t> corners(count);
        meshlets.resize(meshopt_buildMeshlets(
            meshlets.data(), vertices.data(), corners.data(), excerpt.indices.data(), count,
            excerpt.positions[0].data(), excerpt.positions.size(), sizeof(Float3),
            Cluster::max_vertices, Cluster::max_triangles, 0));
        for (const meshopt_Meshlet& meshlet : meshlets) {
            clusters.push_back(cluster_of(
                excerpt, std::span(vertices).subspan(meshlet.vertex_offset, meshlet.vertex_count),
                std::span(corners).subspan(meshlet.triangle_offset, meshlet.triangle_count * 3)));
            clusters.back().record.material = part;
        }
    }
    return clusters;
}

/// What a group gives way to.
struct Coarser {
    std::vector<LooseCluster> clusters; ///< none if it could not be simplified
    float error = 0;                    ///< against the group's own clusters
};

class Builder {
public:
    Builder(const ClusterMesh& mesh, JobSystem& jobs)
        : mesh_(&mesh), jobs_(&jobs), waiting_(cut_into_clusters(mesh, mesh.indices)),
          flags_(mesh.vertices.size()) {
        protect_seams();
    }

    std::vector<LooseGroup> run() && {
        // Where no group can be simplified, its border is too much of it: larger ones may do.
        for (std::size_t size = clusters_in_a_group; waiting_.size() > 1;) {
            if (run_round(size)) continue;
            if (size >= waiting_.size()) break;
            size *= 4;
        }
        add_group(std::move(waiting_), 0);
        groups_.back().error = HUGE_VALF;
        return by_falling_error();
    }

private:
    using Members = std::vector<LooseCluster>;

    void protect_seams();
    [[nodiscard]] std::vector<Members> gather(std::size_t size);
    void lock_borders(std::span<const Members> groups);
    [[nodiscard]] Coarser simplify(const Members& group) const;
    bool run_round(std::size_t size);
    void add_group(Members clusters, float added_error);
    std::vector<LooseGroup> by_falling_error();

    const ClusterMesh* mesh_;
    JobSystem* jobs_;
    Members waiting_;                 ///< the coarsest clusters so far, which make the whole mesh
    std::vector<std::uint8_t> flags_; ///< the simplifier's, for each place
    std::vector<LooseGroup> groups_;
};

/// Hard edges may be simplified away, but textures and materials must keep their borders.
void Builder::protect_seams() {
    for (std::size_t i = 0; i < mesh_->vertices.size(); ++i) {
        const std::uint32_t place = mesh_->places[i];
        if (mesh_->vertices[i].uv != mesh_->vertices[place].uv ||
            mesh_->parts[i] != mesh_->parts[place]) {
            flags_[place] = meshopt_SimplifyVertex_Protect;
        }
    }
}

std::vector<Builder::Members> Builder::gather(std::size_t size) {
    Indices places, counts;
    for (const LooseCluster& cluster : waiting_) {
        for (const std::uint32_t vertex : cluster.vertices) places.push_back(mesh_->places[vertex]);
        counts.push_back(static_cast<std::uint32_t>(cluster.vertices.size()));
    }
    Indices group_of(waiting_.size());
    std::vector<Members> groups(
        size >= waiting_.size() ? 1
                                : meshopt_partitionClusters(
                                      group_of.data(), places.data(), places.size(), counts.data(),
                                      counts.size(), mesh_->vertices[0].position.data(),
                                      mesh_->vertices.size(), sizeof(ClusterVertex), size));
    for (std::size_t i = 0; i < waiting_.size(); ++i) {
        groups[group_of[i]].push_back(std::move(waiting_[i]));
    }
    waiting_.clear();
    return groups;
}

void Builder::lock_borders(std::span<const Members> groups) {
    constexpr std::uint32_t nobody = UINT32_MAX;
    Indices owners(flags_.size(), nobody);
    for (std::uint8_t& flags : flags_) flags &= meshopt_SimplifyVertex_Protect;
    for (std::uint32_t group = 0; group < groups.size(); ++group) {
        for (const LooseCluster& cluster : groups[group]) {
            for (const std::uint32_t vertex : cluster.vertices) {
                const std::uint32_t place = mesh_->places[vertex];
                if (owners[place] == nobody) owners[place] = group;
                if (owners[place] != group) flags_[place] |= meshopt_SimplifyVertex_Lock;
            }
        }
    }
}

Coarser Builder::simplify(const Members& group) const {
    Indices triangles;
    for (const LooseCluster& cluster : group) {
        for (const std::uint8_t corner : cluster.corners) {
            triangles.push_back(cluster.vertices[corner]);
        }
    }
    const Excerpt excerpt(*mesh_, std::move(triangles));
    std::vector<float> attributes;
    std::vector<std::uint8_t> flags;
    for (const std::uint32_t index : excerpt.originals) {
        const ClusterVertex& vertex = mesh_->vertices[index];
        for (std::size_t i = 0; i < 3; ++i) attributes.push_back(vertex.normal[i] / 32767.0F);
        for (std::size_t i = 0; i < 3; ++i) attributes.push_back(vertex.color[i] / 255.0F);
        flags.push_back(flags_[mesh_->places[index]]);
    }
    const std::size_t count = excerpt.indices.size();
    Coarser coarser;
    Indices kept(count);
    kept.resize(meshopt_simplifyWithAttributes(
        kept.data(), excerpt.indices.data(), count, excerpt.positions[0].data(),
        excerpt.positions.size(), sizeof(Float3), attributes.data(), sizeof attribute_weights,
        attribute_weights.data(), attribute_weights.size(), flags.data(), count / 6 * 3, FLT_MAX,
        meshopt_SimplifyErrorAbsolute | meshopt_SimplifyPermissive, &coarser.error));
    if (static_cast<double>(kept.size()) > most_kept * static_cast<double>(count)) return {};
    for (std::uint32_t& index : kept) index = excerpt.originals[index];
    coarser.clusters = cut_into_clusters(*mesh_, kept);
    // Each material needs a cluster, so fewer triangles alone may gain nothing.
    if (coarser.clusters.size() >= group.size()) return {};
    return coarser;
}

/// Whether any group could be simplified.
bool Builder::run_round(std::size_t size) {
    std::vector<Members> groups = gather(size);
    lock_borders(groups);
    std::vector<Coarser> results(groups.size());
    jobs_->parallel_for(groups.size(), 1,
                        [&](std::size_t i, std::size_t) { results[i] = simplify(groups[i]); });
    const std::size_t groups_before = groups_.size();
    for (std::size_t i = 0; i < groups.size(); ++i) {
        Members& made = results[i].clusters;
        for (LooseCluster& cluster : made) {
            cluster.record.source = static_cast<std::uint32_t>(groups_.size());
        }
        if (!made.empty()) add_group(std::move(groups[i]), results[i].error);
        std::ranges::move(made.empty() ? groups[i] : made, std::back_inserter(waiting_));
    }
    return groups_.size() > groups_before;
}

void Builder::add_group(Members clusters, float added_error) {
    std::vector<ClusterSphere> spheres;
    float error = 0;
    for (const LooseCluster& cluster : clusters) {
        spheres.push_back(cluster.record.sphere);
        if (cluster.record.source == Cluster::no_source) continue;
        spheres.push_back(groups_[cluster.record.source].sphere);
        error = std::max(error, groups_[cluster.record.source].error);
    }
    // It rises even across a plane, and by enough for a GPU that flushes tiny floats to zero.
    const ClusterSphere sphere = sphere_around(spheres);
    const float least_step = std::max({error, sphere.radius, 1e-20F}) * 1e-6F;
    groups_.push_back({sphere, error + std::max(added_error, least_step), std::move(clusters)});
}

std::vector<LooseGroup> Builder::by_falling_error() {
    Indices order(groups_.size());
    std::iota(order.rbegin(), order.rend(), 0U);
    std::ranges::stable_sort(order, std::greater(), [&](auto i) { return groups_[i].error; });
    Indices rank(order.size());
    for (std::uint32_t i = 0; i < order.size(); ++i) rank[order[i]] = i;
    std::vector<LooseGroup> sorted(order.size());
    for (std::size_t i = 0; i < groups_.size(); ++i) {
        for (LooseCluster& cluster : groups_[i].clusters) {
            std::uint32_t& source = cluster.record.source;
            if (source != Cluster::no_source) source = rank[source];
        }
        sorted[rank[i]] = std::move(groups_[i]);
    }
    return sorted;
}

} // namespace

std::vector<LooseGroup> build_cluster_hierarchy(const ClusterMesh& mesh, JobSystem& jobs) {
    return Builder(mesh, jobs).run();
}

} // namespace galley
