// Meshes, which are uploaded as two buffers, and collision meshes. Triangles are counter-clockwise
// when seen from outside.

#pragma once

#include <galley/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// What an attribute means.
typedef uint32_t GalleySemantic;
enum {
    GALLEY_SEMANTIC_POSITION = 0,
    GALLEY_SEMANTIC_NORMAL = 1,
    GALLEY_SEMANTIC_TANGENT = 2, ///< the bitangent is `cross(normal, xyz) * w`
    GALLEY_SEMANTIC_UV = 3,      ///< (0, 0) is the top left corner of a texture
    GALLEY_SEMANTIC_COLOR = 4,   ///< linear, with straight alpha
    GALLEY_SEMANTIC_JOINTS = 5,
    GALLEY_SEMANTIC_WEIGHTS = 6,
};

/// How an attribute is stored. `UNORM` is read as 0 to 1, and `SNORM` as -1 to 1.
typedef uint32_t GalleyVertexFormat;
enum {
    GALLEY_VERTEX_FLOAT2 = 0,
    GALLEY_VERTEX_FLOAT3 = 1,
    GALLEY_VERTEX_FLOAT4 = 2,
    GALLEY_VERTEX_HALF2 = 3,
    GALLEY_VERTEX_HALF4 = 4,
    GALLEY_VERTEX_UNORM16X2 = 5,
    GALLEY_VERTEX_UNORM16X4 = 6,
    GALLEY_VERTEX_SNORM16X4 = 7,
    GALLEY_VERTEX_UNORM8X4 = 8,
    GALLEY_VERTEX_SNORM8X4 = 9,
    GALLEY_VERTEX_UINT8X4 = 10,
    GALLEY_VERTEX_UINT16X4 = 11,
};

/// What a run of indices draws.
typedef uint32_t GalleyTopology;
enum {
    GALLEY_TOPOLOGY_TRIANGLES = 0,
    GALLEY_TOPOLOGY_LINES = 1,
    GALLEY_TOPOLOGY_POINTS = 2,
};

/// A few triangles for a mesh shader, as in a std430 buffer. All face away from an eye for which
/// `dot(center - eye, cone_axis) >= cone_cutoff * length(center - eye) + radius`. Fixed.
typedef struct GalleyMeshlet {
    float center[3];
    float radius;
    float cone_axis[3];
    float cone_cutoff;
    uint32_t first_vertex; ///< in `meshlet_vertices`
    uint32_t first_corner; ///< in `meshlet_corners`
    uint32_t vertex_count;
    uint32_t triangle_count;
} GalleyMeshlet;

/// The buffers of a mesh, and how many of everything it has.
typedef struct GalleyMeshInfo {
    GalleyBytes vertices;
    GalleyBytes indices; ///< of all parts and levels of detail
    GalleyBounds bounds;
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t index_size; ///< 2 or 4 bytes
    uint32_t attribute_count;
    uint32_t part_count; ///< at any one level
    uint32_t lod_count;  ///< level 0 is full detail
    uint32_t target_count;
    uint32_t meshlet_count;
    const GalleyMeshlet* meshlets;
    GalleyBytes meshlet_vertices; ///< `uint32_t` indices into the vertex buffer
    GalleyBytes meshlet_corners;  ///< three a triangle, which count from `first_vertex`
} GalleyMeshInfo;

/// The value for vertex `i` lies at byte `offset + i * stride` of the vertex buffer. Its x, y and z
/// stand for `stored * scale + bias`.
typedef struct GalleyAttribute {
    GalleySemantic semantic;
    uint32_t set; ///< tells several of one semantic apart
    GalleyVertexFormat format;
    uint32_t offset;
    uint32_t stride;
    float scale[3];
    float bias[3];
    float error; ///< the largest distance of any value from the source's
} GalleyAttribute;

/// One draw call, at one level of detail. It may have no indices.
typedef struct GalleyMeshPart {
    GalleyText material; ///< the address of an instance; may be empty
    GalleyBounds bounds;
    GalleyTopology topology;
    uint32_t first_index;
    uint32_t index_count;
    uint32_t first_meshlet;
    uint32_t meshlet_count;
    uint32_t reserved;
} GalleyMeshPart;

/// One level of detail of all parts.
typedef struct GalleyMeshLod {
    uint32_t triangle_count;
    float error; ///< about how far it strays from full detail; it never decreases
} GalleyMeshLod;

/// A shape that is blended in.
typedef struct GalleyMorphTarget {
    GalleyText name;
    GalleyBounds reach; ///< add it, times the weight, to the mesh's bounds
    float weight;       ///< at rest
    uint32_t reserved;
} GalleyMorphTarget;

/// Describes a mesh.
GalleyStatus galley_mesh_info(const GalleyAsset* mesh, GalleyMeshInfo* info, uint32_t size);

/// One of the attributes is the position.
GalleyStatus galley_mesh_attribute(const GalleyAsset* mesh, uint32_t index,
                                   GalleyAttribute* attribute, uint32_t size);

/// Decodes an attribute into `count` floats, of which each vertex needs four. The components that
/// it lacks are those of (0, 0, 0, 1).
GalleyStatus galley_mesh_decode(const GalleyAsset* mesh, uint32_t attribute, float* values,
                                uint64_t count);

/// Parts are in the source's order.
GalleyStatus galley_mesh_part(const GalleyAsset* mesh, uint32_t index, uint32_t level,
                              GalleyMeshPart* part, uint32_t size);

/// Describes a level of detail.
GalleyStatus galley_mesh_lod(const GalleyAsset* mesh, uint32_t level, GalleyMeshLod* lod,
                             uint32_t size);

/// Describes a morph target.
GalleyStatus galley_mesh_target(const GalleyAsset* mesh, uint32_t index, GalleyMorphTarget* target,
                                uint32_t size);

/// What a morph target adds to the attribute of this semantic and set, times its weight. It lies in
/// the vertex buffer. `GALLEY_ERROR_NOT_FOUND` if it adds nothing.
GalleyStatus galley_mesh_target_delta(const GalleyAsset* mesh, uint32_t index,
                                      GalleySemantic semantic, uint32_t set, GalleyAttribute* delta,
                                      uint32_t size);

/// A welded surface for a physics engine.
typedef struct GalleyCollisionInfo {
    const float* positions;  ///< three a vertex
    const uint32_t* indices; ///< three a triangle
    uint32_t vertex_count;
    uint32_t triangle_count;
    GalleyBounds bounds;
    float error; ///< the largest distance that was measured from the mesh
    uint32_t reserved;
} GalleyCollisionInfo;

/// Describes a collision mesh.
GalleyStatus galley_collision_info(const GalleyAsset* collision, GalleyCollisionInfo* info,
                                   uint32_t size);

#ifdef __cplusplus
}
#endif
