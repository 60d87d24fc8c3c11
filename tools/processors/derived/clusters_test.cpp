#include "processors/derived/cluster_pages.h"
#include "processors/derived/shapes_test.h"

#include <galley/core/function_ref.h>
#include <galley/formats/clusters.h>

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace galley {
namespace {

constexpr std::uint32_t page_size = 16384;

using Triangle = std::array<ClusterVertex, 3>;

/// Reads the two fragments as a game would.
struct Hierarchy {
    ClusterPayloads bytes;
    ClusterHeader header;
    std::span<const ClusterGroup> groups;
    std::span<const Cluster> clusters;

    explicit Hierarchy(const ImportedMesh& mesh, unsigned workers = 2) {
        JobSystem jobs({.workers = workers});
        bytes = *build_clusters(mesh, page_size, jobs);
        header = load<ClusterHeader>(bytes.clusters.data());
        groups = {reinterpret_cast<const ClusterGroup*>(&bytes.clusters[sizeof header]),
                  header.group_count};
        clusters = {reinterpret_cast<const Cluster*>(groups.data() + groups.size()),
                    header.cluster_count};
    }

    [[nodiscard]] std::vector<Triangle> triangles_of(const Cluster& cluster) const {
        const std::uint8_t* vertices = &bytes.pages.at(cluster.page * page_size + cluster.offset);
        const std::uint8_t* corners = vertices + cluster.vertex_count * sizeof(ClusterVertex);
        std::vector<Triangle> triangles(cluster.triangle_count);
        for (Triangle& triangle : triangles) {
            for (ClusterVertex& vertex : triangle) {
                vertex = load<ClusterVertex>(vertices + *corners++ * sizeof(ClusterVertex));
            }
        }
        return triangles;
    }

    [[nodiscard]] std::vector<Triangle> cut(FunctionRef<bool(const ClusterGroup&)> is_open) const {
        std::vector<Triangle> triangles;
        for (const Cluster& cluster : clusters) {
            if (!is_open(groups[cluster.group])) continue;
            if (cluster.source != Cluster::no_source && is_open(groups[cluster.source])) continue;
            std::ranges::copy(triangles_of(cluster), std::back_inserter(triangles));
        }
        return triangles;
    }

    [[nodiscard]] std::vector<Triangle> cut_at(float error) const {
        return cut([&](const ClusterGroup& group) { return group.error > error; });
    }
};

/// Whether every edge is met by one that runs the other way.
bool is_closed(const std::vector<Triangle>& triangles) {
    std::vector<std::uint64_t> forward, backward;
    const auto key = [](const ClusterVertex& vertex) {
        const std::hash<std::string_view> hash;
        return std::uint64_t{hash(text_of(bytes_of(std::span(vertex.position))))};
    };
    for (const Triangle& triangle : triangles) {
        for (std::size_t i = 0; i < 3; ++i) {
            const std::uint64_t from = key(triangle[i]), to = key(triangle[(i + 1) % 3]);
            forward.push_back(from * 3 + to);
            backward.push_back(to * 3 + from);
        }
    }
    std::sort(forward.begin(), forward.end());
    std::sort(backward.begin(), backward.end());
    return !triangles.empty() && forward == backward;
}

double volume_of(const std::vector<Triangle>& triangles) {
    double sum = 0;
    for (const auto& [a, b, c] : triangles) {
        sum += dot(Point::of(a.position), cross(Point::of(b.position), Point::of(c.position))) / 6;
    }
    return sum;
}

/// A torus whose halves are two parts.
ImportedMesh painted_torus(std::uint32_t steps) {
    ImportedMesh mesh = {.parts = {torus(steps), torus(steps)}};
    const auto half = static_cast<std::ptrdiff_t>(mesh.parts[0].indices.size() / 2);
    mesh.parts[0].indices.resize(static_cast<std::size_t>(half));
    mesh.parts[1].indices.erase(mesh.parts[1].indices.begin(),
                                mesh.parts[1].indices.begin() + half);
    return mesh;
}

/// Each triangle has vertices and a normal of its own.
ImportedMesh faceted_torus(std::uint32_t steps) {
    const Surface surface = surface_of({.parts = {torus(steps)}});
    ImportedPart part = {.streams = {{Semantic::position}, {Semantic::normal}}};
    for (std::size_t i = 0; i < surface.triangles.size(); ++i) {
        const auto [x, y, z] = surface.corners(i).area();
        for (const std::uint32_t index : surface.triangles[i]) {
            for (const float f : surface.positions[index]) part.streams[0].values.push_back(f);
            for (const double d : {x, y, z})
                part.streams[1].values.push_back(static_cast<float>(d));
            part.indices.push_back(static_cast<std::uint32_t>(part.indices.size()));
        }
    }
    return {.parts = {part}};
}

TEST(Clusters, EveryCutOfAClosedMeshIsClosedAndCoversItOnce) {
    for (const ImportedMesh& mesh : {painted_torus(80), faceted_torus(48)}) {
        const Hierarchy hierarchy(mesh);
        std::vector<Triangle> full = hierarchy.cut_at(0);
        EXPECT_EQ(full.size(), surface_of(mesh).triangles.size());
        EXPECT_LT(hierarchy.cut_at(1e9F).size(), 300U);
        const double volume = volume_of(full);
        const auto check = [&](const std::vector<Triangle>& cut) {
            EXPECT_TRUE(is_closed(cut));
            EXPECT_NEAR(volume_of(cut), volume, volume * 0.3);
        };
        for (const ClusterGroup& group : hierarchy.groups.subspan(1)) {
            check(hierarchy.cut_at(group.error));
        }
        std::mt19937 dice(1);
        const auto any = [&] { return std::uniform_real_distribution(-2.0, 2.0)(dice); };
        for (int view = 0; view < 12; ++view) {
            const Point eye = {any(), any(), any()};
            const double angle = 0.02 * (view + 1);
            const std::uint32_t loaded =
                view % 2 == 0 ? UINT32_MAX : static_cast<std::uint32_t>(view + 2);
            check(hierarchy.cut([&](const ClusterGroup& group) {
                const double away = length(Point::of(group.sphere.center) - eye);
                return group.first_page + group.page_count <= loaded &&
                       group.error > angle * std::max(away - group.sphere.radius, 0.01);
            }));
        }
        full.pop_back();
        EXPECT_FALSE(is_closed(full));
    }
}

TEST(Clusters, ErrorsAndSpheresGrowTowardTheTop) {
    const Hierarchy hierarchy(painted_torus(80));
    EXPECT_EQ(hierarchy.groups[0].error, HUGE_VALF);
    EXPECT_TRUE(std::ranges::is_sorted(hierarchy.groups, std::greater(), &ClusterGroup::error));
    const auto holds = [](const ClusterSphere& outer, const ClusterSphere& inner) {
        return length(Point::of(outer.center) - Point::of(inner.center)) + inner.radius <=
               outer.radius;
    };
    for (const Cluster& cluster : hierarchy.clusters) {
        const ClusterGroup& group = hierarchy.groups[cluster.group];
        EXPECT_TRUE(holds(group.sphere, cluster.sphere));
        double error = 0;
        if (cluster.source != Cluster::no_source) {
            error = hierarchy.groups[cluster.source].error;
            EXPECT_GT(group.error, error);
            EXPECT_TRUE(holds(group.sphere, hierarchy.groups[cluster.source].sphere));
        }
        for (const auto& [a, b, c] : hierarchy.triangles_of(cluster)) {
            ASSERT_TRUE(holds(cluster.sphere, {a.position}));
            const Corners corners = {Point::of(a.position), Point::of(b.position),
                                     Point::of(c.position)};
            // The error is an estimate, and the finest triangles are off the formula too.
            constexpr double of_facets = 0.0015;
            ASSERT_LE(std::abs(distance_to_torus(corners.centroid())), 2 * error + of_facets);
            ASSERT_EQ(cluster.material, corners.centroid().z > 0 ? 0U : 1U);
        }
    }
}

TEST(Clusters, PagesHoldWholeClustersCoarsestFirstOnAnyNumberOfThreads) {
    const ImportedMesh mesh = {.parts = {torus(80)}};
    const Hierarchy hierarchy(mesh);
    EXPECT_EQ(hierarchy.bytes.pages.size(), hierarchy.header.page_count * page_size);
    std::size_t end = 0;
    for (const Cluster& cluster : hierarchy.clusters) {
        const ClusterGroup& group = hierarchy.groups[cluster.group];
        EXPECT_LT(&cluster - &hierarchy.clusters[group.first_cluster], group.cluster_count);
        EXPECT_LT(cluster.page - group.first_page, group.page_count);
        const std::size_t size = cluster.vertex_count * 32U + cluster.triangle_count * 3U;
        EXPECT_LE(cluster.offset + size, page_size);
        EXPECT_EQ(cluster.offset % 16, 0U);
        EXPECT_GE(cluster.page * page_size + cluster.offset, end);
        end = cluster.page * page_size + cluster.offset + size;

        const ClusterVertex vertex = hierarchy.triangles_of(cluster)[0][0];
        const Point normal = {vertex.normal[0] / 32767.0, vertex.normal[1] / 32767.0,
                              vertex.normal[2] / 32767.0};
        EXPECT_NEAR(distance_to_torus(Point::of(vertex.position) + normal * 0.1), 0.1, 0.001);
        EXPECT_NEAR(vertex.position[1], 0.4 * std::sin(2 * std::numbers::pi * vertex.uv[1]), 1e-5);
    }
    const Hierarchy alone(mesh, 1);
    EXPECT_EQ(alone.bytes.clusters, hierarchy.bytes.clusters);
    EXPECT_EQ(alone.bytes.pages, hierarchy.bytes.pages);
}

TEST(Clusters, ASmallMeshIsOneCluster) {
    const Hierarchy hierarchy({.parts = {cube()}});
    EXPECT_EQ(hierarchy.clusters.size(), 1U);
    EXPECT_EQ(hierarchy.cut_at(1).size(), 12U);
}

} // namespace
} // namespace galley
