// A `MSH` payload: indexed triangles, ready to be uploaded as two buffers. Each attribute says
// where it lies and how it is stored, so a renderer that follows the attributes goes on working
// when the layout changes.
//
//   MESH  one record: the number of vertices, the size of an index, the bounds
//   ATTR  one record an attribute
//   PART  one record for each run of triangles that share a material
//   VERT  the vertex buffer
//   INDX  the index buffer
//   TEXT  the characters of the materials' addresses

#pragma once

#include <galley/core/result.h>
#include <galley/formats/asset_type.h>
#include <galley/formats/geometry.h>

#include <optional>

namespace galley {

/// What an attribute means.
enum class Semantic : std::uint8_t {
    position,
    normal,  ///< of unit length
    tangent, ///< the bitangent is `cross(normal, xyz) * w`; all zeros in a part that has none
    uv,      ///< (0, 0) is the top left corner of a texture
    color,   ///< linear, with straight alpha
    joints,  ///< four indices into the joints of the node's skeleton
    weights, ///< of those four; over all sets they sum to one
};

/// What a run of indices draws.
enum class Topology : std::uint8_t { triangles, lines, points };

/// How an attribute is stored.
enum class VertexFormat : std::uint8_t { float2, float3, float4 };

/// How an index is stored. The largest value, which restarts a strip on some GPUs, never occurs.
enum class IndexFormat : std::uint8_t { uint16, uint32 };

/// The enumerator's own word: "normal".
[[nodiscard]] std::string_view name_of(Semantic semantic);
/// The enumerator's own word: "float3".
[[nodiscard]] std::string_view name_of(VertexFormat format);
/// The enumerator's own word: "uint16".
[[nodiscard]] std::string_view name_of(IndexFormat format);

/// The bytes in one value.
[[nodiscard]] std::uint32_t size_of(VertexFormat format);
/// The bytes in one index.
[[nodiscard]] std::uint32_t size_of(IndexFormat format);

/// The value for vertex `i` lies at byte `offset + i * stride` of the vertex buffer.
struct VertexAttribute {
    Semantic semantic = Semantic::position;
    VertexFormat format = VertexFormat::float3;
    std::uint16_t set = 0; ///< tells several of one semantic apart
    std::uint32_t offset = 0;
    std::uint32_t stride = 0;

    friend bool operator==(const VertexAttribute&, const VertexAttribute&) = default;
};

/// One draw call. Its triangles are counter-clockwise when seen from outside.
struct MeshPart {
    std::uint32_t first_index = 0;
    std::uint32_t index_count = 0;
    std::string_view material; ///< an address; empty if the source gave the part no material
    Bounds bounds;

    friend bool operator==(const MeshPart&, const MeshPart&) = default;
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
    /// Above every index.
    [[nodiscard]] std::uint32_t vertex_count() const { return vertex_count_; }

    /// The number of attributes. One of them is the position.
    [[nodiscard]] std::size_t attribute_count() const;
    /// `index` must be below `attribute_count()`.
    [[nodiscard]] VertexAttribute attribute(std::size_t index) const;
    /// The attribute with this meaning, if there is one.
    [[nodiscard]] std::optional<VertexAttribute> find_attribute(Semantic semantic,
                                                                std::uint16_t set = 0) const;

    /// One of this mesh's attributes at one vertex, as a vertex shader would get it: the
    /// components that it lacks are those of (0, 0, 0, 1). `vertex` must be below `vertex_count()`.
    [[nodiscard]] Float4 value(const VertexAttribute& attribute, std::uint32_t vertex) const;

    /// The index buffer: three indices a triangle, each counted from the mesh's first vertex.
    [[nodiscard]] Bytes indices() const { return indices_; }
    /// The same for all parts.
    [[nodiscard]] IndexFormat index_format() const { return index_format_; }
    /// Of all parts.
    [[nodiscard]] std::uint32_t triangle_count() const;
    /// One index, whatever its format. `at` must be below `3 * triangle_count()`.
    [[nodiscard]] std::uint32_t index(std::uint32_t at) const;

    /// The number of draw calls.
    [[nodiscard]] std::size_t part_count() const;
    /// `index` must be below `part_count()`.
    [[nodiscard]] MeshPart part(std::size_t index) const;

private:
    MeshView() = default;
    [[nodiscard]] Result<void> check() const;

    Bounds bounds_;
    std::uint32_t vertex_count_ = 0;
    IndexFormat index_format_ = IndexFormat::uint16;
    Bytes attributes_, parts_, vertices_, indices_, text_;
};

/// All that a mesh is written from. Someone else owns it.
struct MeshContent {
    std::uint32_t vertex_count = 0;
    std::span<const VertexAttribute> attributes;
    Bytes vertices;
    std::span<const std::uint32_t> indices; ///< stored in 16 bits if the vertices are few enough
    std::span<const MeshPart> parts;
    Bounds bounds;
};

/// A payload for `MeshView`.
[[nodiscard]] Buffer write_mesh(const MeshContent& mesh);

} // namespace galley
