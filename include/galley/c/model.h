// Models: nodes that place meshes, cameras and lights. The meshes and skeletons of the default
// scene are loaded with the model, so loading one of their addresses is ready at once.

#pragma once

#include <galley/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// How many of everything a model has.
typedef struct GalleyModelInfo {
    GalleyBounds bounds;       ///< of the default scene, at rest
    uint32_t node_count;       ///< of the default scene. They come first: draw those below this
    uint32_t total_node_count; ///< a pose has this many
    uint32_t scene_count;
    uint32_t mesh_count;
    uint32_t camera_count;
    uint32_t light_count;
    uint32_t skeleton_count;
    uint32_t animation_count;
    uint32_t variant_count; ///< of materials: other looks for the same geometry
} GalleyModelInfo;

/// A place in a model. An index is -1 for none.
typedef struct GalleyNode {
    GalleyText name;
    const float* morph_weights; ///< while no animation sets them
    uint32_t morph_weight_count;
    int32_t parent; ///< below this node's own index
    int32_t mesh;
    int32_t skeleton; ///< its joints alone place the mesh, and `to_model` does not
    int32_t camera;
    int32_t light;
    GalleyTransform local;
    GalleyMatrix to_model;
    GalleyBool mirrored; ///< draw it with the front face reversed
    uint32_t reserved;
} GalleyNode;

/// Trees of nodes that are shown together.
typedef struct GalleyModelScene {
    GalleyText name;
    const uint32_t* roots;
    uint32_t root_count;
    uint32_t reserved;
} GalleyModelScene;

/// A mesh, a skeleton or an animation of a model, which is an asset of its own.
typedef struct GalleyModelAsset {
    GalleyText address;
    GalleyText name; ///< as in the source; empty for a mesh
} GalleyModelAsset;

/// It looks along its node's -Z, with +Y up.
typedef struct GalleyCamera {
    GalleyBool orthographic;
    float height; ///< of the view: an angle in radians, or metres if orthographic
    float aspect; ///< width over height; 0 for the window's
    float near_plane;
    float far_plane; ///< may be infinite
} GalleyCamera;

/// How a light shines.
typedef uint32_t GalleyLightKind;
enum {
    GALLEY_LIGHT_DIRECTIONAL = 0,
    GALLEY_LIGHT_POINT = 1,
    GALLEY_LIGHT_SPOT = 2,
};

/// It shines along its node's -Z.
typedef struct GalleyLight {
    GalleyLightKind kind;
    float color[3];   ///< linear
    float intensity;  ///< in lux if directional, otherwise in candela
    float range;      ///< may be infinite
    float inner_cone; ///< of a spot, in radians from its axis
    float outer_cone;
} GalleyLight;

/// Describes a model.
GalleyStatus galley_model_info(const GalleyAsset* model, GalleyModelInfo* info, uint32_t size);

/// Parents come before their children.
GalleyStatus galley_model_node(const GalleyAsset* model, uint32_t index, GalleyNode* node,
                               uint32_t size);

/// The first scene is the default one.
GalleyStatus galley_model_scene(const GalleyAsset* model, uint32_t index, GalleyModelScene* scene,
                                uint32_t size);

/// Any number of nodes may place a mesh.
GalleyStatus galley_model_mesh(const GalleyAsset* model, uint32_t index, GalleyModelAsset* mesh,
                               uint32_t size);

/// There is one skeleton for each of the source's skins.
GalleyStatus galley_model_skeleton(const GalleyAsset* model, uint32_t index,
                                   GalleyModelAsset* skeleton, uint32_t size);

/// An animation is not loaded with the model.
GalleyStatus galley_model_animation(const GalleyAsset* model, uint32_t index,
                                    GalleyModelAsset* animation, uint32_t size);

/// The name of a material variant.
GalleyStatus galley_model_variant(const GalleyAsset* model, uint32_t index, GalleyText* name);

/// The address of the material that a variant gives one part of a mesh; empty if it keeps its own.
GalleyStatus galley_model_variant_material(const GalleyAsset* model, uint32_t variant,
                                           uint32_t mesh, uint32_t part, GalleyText* address);

/// Describes a camera.
GalleyStatus galley_model_camera(const GalleyAsset* model, uint32_t index, GalleyCamera* camera,
                                 uint32_t size);

/// Describes a light.
GalleyStatus galley_model_light(const GalleyAsset* model, uint32_t index, GalleyLight* light,
                                uint32_t size);

#ifdef __cplusplus
}
#endif
