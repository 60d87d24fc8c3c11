// A `MSH` payload: indexed geometry, ready to be uploaded as two buffers. Each attribute says where
// it lies and how it is stored, so a renderer that follows the attributes goes on working when the
// layout changes. Every format is one that a GPU's vertex fetch reads; what is left to a shader is
// `stored * scale + bias`, and normalising directions, which it does anyway.
//
// Levels of detail are further ranges of indices over the same vertices. That costs no vertex
// memory, and skins and morph targets serve all levels alike.
//
//   MESH  one record: the number of vertices, the size of an index, the bounds
//   ATTR  one record an attribute
//   LODS  one record a level of detail, the full one first
//   PART  for each level, one record for each run of indices that share a material
//   MRPH  optional: one record a morph target
//   DLTA  with MRPH: one record for each attribute that a target changes, target after target
//   TEXT  the characters of the materials' addresses and the targets' names
//   VERT  the vertex buffer, morph targets last
//   INDX  the index buffer: the triangles of full detail, then lines and points, then other levels
//   MLET  optional: one `Meshlet` each
//   MLVX  with MLET: u32 indices into the vertex buffer
//   MLTR  with MLET: three u8 a triangle, which count from their meshlet's first entry in MLVX

#pragma once

#include <galley/core/result.h>
#include <galley/formats/asset_type.h>
#include <galley/formats/geometry.h>

#include <optional>

namespace galley {

/// What an attribute means.
enum class Semantic : std::uint8_t {
    position,
    normal,  ///< of unit length, but for the attribute's error
    tangent, ///< the bitangent is `cross(normal, xyz) * w`; all zeros in a part that has none
    uv,      ///< (0, 0) is the top left corner of a texture
    color,   ///< linear, with straight alpha
    joints,  ///< four indices into the joints of the node's skeleton
    weights, ///< of those four; over all sets they sum to one
};

/// What a run of indices draws.
enum class Topology : std::uint8_t { triangles, lines, points };

/// How an attribute is stored. As on a GPU, `unorm` is read as 0 to 1, `snorm` as -1 to 1, and
/// `uint` as whole numbers. Each takes a multiple of four bytes.
enum class VertexFormat : std::uint8_t {
    float2,
    float3,
    float4,
    half2,
    half4,
    unorm16x2,
    unorm16x4,
    snorm16x4,
    unorm8x4,
    snorm8x4,
    uint8x4,
    uint16x4,
};

/// How an index is stored. The largest value, which restarts a strip on some GPUs, never occurs.
enum class IndexFormat : std::uint8_t { uint16, uint32 };

/// The enumerator's own word: "normal".
[[nodiscard]] std::string_view name_of(Semantic semantic);
/// The enumerator's own word: "lines".
[[nodiscard]] std::string_view name_of(Topology topology);
/// The enumerator's own word: "float3".
[[nodiscard]] std::string_view name_of(VertexFormat format);
/// The enumerator's own word: "uint16".
[[nodiscard]] std::string_view name_of(IndexFormat format);

/// The bytes in one value.
[[nodiscard]] std::uint32_t size_of(VertexFormat format);
/// The bytes in one index.
[[nodiscard]] std::uint32_t size_of(IndexFormat format);
/// The indices in one triangle, line or point.
[[nodiscard]] constexpr std::uint32_t corners_of(Topology topology) {
    return 3 - static_cast<std::uint32_t>(topology);
}

/// The value for vertex `i` lies at byte `offset + i * stride` of the vertex buffer. Its x, y and z
/// stand for `stored * scale + bias`. Only positions, UVs and morph targets have a scale or a bias.
struct VertexAttribute {
    Semantic semantic = Semantic::position;
    VertexFormat format = VertexFormat::float3;
    std::uint16_t set = 0; ///< tells several of one semantic apart
    std::uint32_t offset = 0;
    std::uint32_t stride = 0;
    Float3 scale = {1, 1, 1};
    Float3 bias = {};
    float error = 0; ///< the largest distance of any value from the source's, in its own units

    /// What the `size_of(format)` bytes at `stored` stand for. The components that the format lacks
    /// are those of (0, 0, 0, 1), and the w of a position or a normal is 1 in any format.
    [[nodiscard]] Float4 decode(const std::uint8_t* stored) const;

    friend bool operator==(const VertexAttribute&, const VertexAttribute&) = default;
};

/// One draw call, at one level of detail. Its triangles are counter-clockwise when seen from
/// outside. It has no indices if all were degenerate, or if it is too small to show at its level.
struct MeshPart {
    std::uint32_t first_index = 0;
    std::uint32_t index_count = 0;
    std::string_view material; ///< an address; empty if the source gave the part no material
    Bounds bounds;             ///< of full detail, without skin or morph targets
    Topology topology = Topology::triangles;
    std::uint32_t first_meshlet = 0;
    std::uint32_t meshlet_count = 0; ///< if there are any, they hold the same triangles

    friend bool operator==(const MeshPart&, const MeshPart&) = default;
};

/// One level of detail of all parts. Parts that meet at full detail meet at each level.
struct MeshLod {
    std::uint32_t triangle_count = 0;
    float error = 0; ///< about how far it strays from full detail, unscaled; it never decreases

    friend bool operator==(const MeshLod&, const MeshLod&) = default;
};

/// A shape that is blended in: each vertex gains the target's deltas, times a weight. Positions,
/// normals, tangents, UVs and colours may have one. Clamp a colour to 0 to 1 after all targets.
struct MorphTarget {
    std::string_view name;         ///< may be empty
    float weight = 0;              ///< at rest
    std::uint32_t first_delta = 0; ///< for `MeshView::delta`
    std::uint32_t delta_count = 0;
    Bounds reach = {}; ///< of its positions' delta: add it, times the weight, to the mesh's bounds

    friend bool operator==(const MorphTarget&, const MorphTarget&) = default;
};

/// A few triangles that a mesh shader culls and draws as one, laid out as in a std430 buffer.
/// Sphere and cone hold without skin or morph targets. All triangles face away from an eye for
/// which `dot(center - eye, cone_axis) >= cone_cutoff * length(center - eye) + radius`.
struct Meshlet {
    Float3 center = {};
    float radius = 0;
    Float3 cone_axis = {};
    float cone_cutoff = 1;          ///< 1 if it is never culled, as with a double-sided material
    std::uint32_t first_vertex = 0; ///< in `meshlet_vertices()`
    std::uint32_t first_corner = 0; ///< in `meshlet_corners()`; a multiple of 4
    std::uint32_t vertex_count = 0;
    std::uint32_t triangle_count = 0;

    friend bool operator==(const Meshlet&, const Meshlet&) = default;
};

/// A cooked mesh, viewed in place. Valid while the bytes that it was opened on live.
class MeshView {
public:
    /// What a catalog must say of an asset for it to be opened as this.
    [[nodiscard]] static AssetType type();

    /// Checks every offset, range and index, so `payload` may be untrusted.
    [[nodiscard]] static Result<MeshView> open(Bytes payload);

    /// Of all parts.
    [[nodiscard]] const Bounds& bounds() const { return bounds_; }

    /// The vertex buffer, which the attributes describe.
    [[nodiscard]] Bytes vertices() const { return vertices_; }
    /// Above every index; zero if the source had only degenerate triangles.
    [[nodiscard]] std::uint32_t vertex_count() const { return vertex_count_; }

    /// The number of attributes. One of them is the position.
    [[nodiscard]] std::size_t attribute_count() const;
    /// `index` must be below `attribute_count()`.
    [[nodiscard]] VertexAttribute attribute(std::size_t index) const;
    /// The attribute with this meaning, if there is one.
    [[nodiscard]] std::optional<VertexAttribute> find_attribute(Semantic semantic,
                                                                std::uint16_t set = 0) const;

    /// An attribute or a delta of this mesh, decoded at one vertex, which must be below
    /// `vertex_count()`.
    [[nodiscard]] Float4 value(const VertexAttribute& attribute, std::uint32_t vertex) const;

    /// The index buffer of all parts and levels. Each index counts from the mesh's first vertex.
    [[nodiscard]] Bytes indices() const { return indices_; }
    /// The same for all parts.
    [[nodiscard]] IndexFormat index_format() const { return index_format_; }
    /// Of all parts and levels.
    [[nodiscard]] std::uint32_t index_count() const;
    /// One index, whatever its format. `at` must be below `index_count()`.
    [[nodiscard]] std::uint32_t index(std::uint32_t at) const;

    /// Of all parts at full detail. These triangles are the start of the index buffer.
    [[nodiscard]] std::uint32_t triangle_count() const { return lod(0).triangle_count; }
    /// The degenerate triangles that the source has besides.
    [[nodiscard]] std::uint32_t dropped_triangles() const { return dropped_triangles_; }

    /// The number of draw calls at any one level, in the source's order.
    [[nodiscard]] std::size_t part_count() const;
    /// `index` must be below `part_count()`, and `level` below `lod_count()`.
    [[nodiscard]] MeshPart part(std::size_t index, std::size_t level = 0) const;

    /// At least 1: level 0 is full detail.
    [[nodiscard]] std::size_t lod_count() const;
    /// `level` must be below `lod_count()`.
    [[nodiscard]] MeshLod lod(std::size_t level) const;
    /// The coarsest level whose error is at most `error`, such as the size of a pixel at the mesh.
    [[nodiscard]] std::size_t lod_within(float error) const;

    /// The number of morph targets, which animations name by their index.
    [[nodiscard]] std::size_t target_count() const;
    /// `index` must be below `target_count()`.
    [[nodiscard]] MorphTarget target(std::size_t index) const;
    /// What a target adds to the attribute of the same semantic and set: x, y and z, and a colour's
    /// alpha. It lies in the vertex buffer. `index` must be in the range that a target gives.
    [[nodiscard]] VertexAttribute delta(std::size_t index) const;
    /// What the target at `target_index` adds to this attribute; nothing if that is all zeros.
    [[nodiscard]] std::optional<VertexAttribute>
    find_delta(std::size_t target_index, Semantic semantic, std::uint16_t set = 0) const;

    /// Empty when the mesh was cooked without meshlets: draw `indices()` instead.
    [[nodiscard]] std::span<const Meshlet> meshlets() const { return meshlets_; }
    /// Indices into the vertex buffer.
    [[nodiscard]] std::span<const std::uint32_t> meshlet_vertices() const {
        return meshlet_vertices_;
    }
    /// Three a triangle, each below the `vertex_count` of its meshlet.
    [[nodiscard]] Bytes meshlet_corners() const { return meshlet_corners_; }

private:
    MeshView() = default;
    [[nodiscard]] Result<void> check_vertices() const;
    [[nodiscard]] Result<void> check_targets() const;
    [[nodiscard]] Result<void> check_parts() const;
    [[nodiscard]] Result<void> check_meshlets() const;

    Bounds bounds_;
    std::uint32_t vertex_count_ = 0;
    std::uint32_t dropped_triangles_ = 0;
    IndexFormat index_format_ = IndexFormat::uint16;
    Bytes attributes_, lods_, parts_, targets_, deltas_, vertices_, indices_, text_;
    Bytes meshlet_corners_;
    std::span<const Meshlet> meshlets_;
    std::span<const std::uint32_t> meshlet_vertices_;
};

/// All that a mesh is written from. Someone else owns it.
struct MeshContent {
    std::uint32_t vertex_count = 0;
    std::span<const VertexAttribute> attributes;
    Bytes vertices;
    std::span<const std::uint32_t> indices; ///< stored in 16 bits if the vertices are few enough
    std::span<const MeshPart> parts;        ///< all of one level, then all of the next
    Bounds bounds;
    std::span<const MeshLod> lods = {}; ///< none stands for one, whose indices are all triangles
    std::span<const MorphTarget> targets = {};
    std::span<const VertexAttribute> deltas = {}; ///< of all targets, in their order
    std::span<const Meshlet> meshlets = {};
    std::span<const std::uint32_t> meshlet_vertices = {};
    Bytes meshlet_corners = {};
    std::uint32_t dropped_triangles = 0;
};

/// A payload for `MeshView`.
[[nodiscard]] Buffer write_mesh(const MeshContent& mesh);

} // namespace galley
