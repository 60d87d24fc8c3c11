// The `RAW` fragments `#clusters/Name` and `#pages/Name`: a mesh at every level of detail, in
// clusters that can be chosen and streamed one group at a time. The game reads them as plain bytes.
//
//   #clusters   ClusterHeader
//               group_count x ClusterGroup, by falling error
//               cluster_count x Cluster, group by group
//               material_count addresses, each ended by a zero byte; an empty one means none
//
//   #pages      page_count x page_size bytes. Page i starts at byte i * page_size. In it, at each
//               cluster's offset: its ClusterVertex records, then three u8 indices a triangle
//
// The clusters of a group were simplified together, without moving the group's border, and cut into
// coarser clusters, whose `source` it is. So a group's clusters and those made from it can stand in
// for each other without a crack. Call a group *open* if its error is too large for the view, and
//
//   draw each cluster whose group is open and whose source is not.
//
// A group's error is greater than that of each source of its clusters, and its sphere holds theirs.
// So the groups above an open one are open too, and each can be judged alone, in any order. While
// only the first pages are loaded, count each group that needs a later one as not open.

#pragma once

#include <galley/formats/geometry.h>

#include <cstdint>

namespace galley {

/// The start of `#clusters`.
struct ClusterHeader {
    std::array<char, 4> magic = {'G', 'C', 'L', 'U'};
    std::uint32_t version = 1;
    std::uint32_t page_size = 0;
    std::uint32_t page_count = 0;
    std::uint32_t group_count = 0;
    std::uint32_t cluster_count = 0;
    std::uint32_t material_count = 0;
    std::uint32_t reserved = 0; ///< zero
};

/// In the mesh's space.
struct ClusterSphere {
    Float3 center = {};
    float radius = 0;
};

/// Clusters that give way to coarser ones together. Group 0 holds the coarsest of all, which give
/// way to nothing: its error is infinite.
struct ClusterGroup {
    ClusterSphere sphere; ///< project the error from its point that is nearest to the eye
    float error = 0;      ///< of the coarser clusters against the mesh, as a distance
    std::uint32_t first_cluster = 0;
    std::uint32_t cluster_count = 0;
    std::uint32_t first_page = 0;
    std::uint32_t page_count = 0;
};

/// Triangles of one material that lie close together.
struct Cluster {
    static constexpr std::uint32_t max_vertices = 128;
    static constexpr std::uint32_t max_triangles = 128;

    /// The `source` of a cluster at full detail.
    static constexpr std::uint32_t no_source = 0xFFFFFFFF;

    ClusterSphere sphere; ///< holds its vertices

    /// With `d = sphere.center - eye`, all its triangles face away if
    /// `dot(d, cone_axis) >= cone_cutoff * length(d) + sphere.radius`.
    Float3 cone_axis = {};
    float cone_cutoff = 1;

    std::uint32_t group = 0;
    std::uint32_t source = no_source; ///< the group that it was made from; above `group`
    std::uint32_t material = 0;
    std::uint32_t page = 0;
    std::uint32_t offset = 0; ///< within the page; a multiple of 16
    std::uint16_t vertex_count = 0;
    std::uint16_t triangle_count = 0;
};

/// A vertex that two clusters share has the same bytes in both.
struct ClusterVertex {
    Float3 position = {};
    std::array<std::uint8_t, 4> color = {}; ///< unorm, linear; white if the mesh has none
    Float2 uv = {};
    std::array<std::int16_t, 4> normal = {}; ///< snorm; the fourth is zero
};

static_assert(sizeof(ClusterHeader) == 32 && sizeof(ClusterGroup) == 36 && sizeof(Cluster) == 56 &&
              sizeof(ClusterVertex) == 32);

} // namespace galley
