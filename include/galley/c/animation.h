// Skeletons, clips and poses. A *pose* is a transform for each node of a model, or for each bone of
// a skeleton, in an array that the game owns. A *rig* is a model or a skeleton. Each array is
// passed with its length. Nothing here allocates or keeps state.
//
//     galley_pose_rest(model, pose, nodes);
//     galley_pose_nodes(walk, seconds, GALLEY_PLAYBACK_LOOP, pose, nodes);
//     galley_pose_matrices(model, pose, matrices, nodes);
//     galley_skin_from_nodes(skeleton, matrices, nodes, palette, joints);

#pragma once

#include <galley/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Its *joints* are what vertices name. Its *bones* are their nodes and all above them.
typedef struct GalleySkeletonInfo {
    uint32_t bone_count;
    uint32_t joint_count;
} GalleySkeletonInfo;

/// A node of the model that a skin depends on.
typedef struct GalleyBone {
    GalleyText name;
    int32_t parent; ///< a bone below this one's own index, or -1
    uint32_t node;  ///< in the model from the same source
    GalleyTransform rest;
} GalleyBone;

/// What a vertex may follow.
typedef struct GalleyJoint {
    GalleyMatrix inverse_bind; ///< from the mesh's space to the bone's
    uint32_t bone;
} GalleyJoint;

/// Describes a skeleton.
GalleyStatus galley_skeleton_info(const GalleyAsset* skeleton, GalleySkeletonInfo* info,
                                  uint32_t size);

/// Parents come before their children.
GalleyStatus galley_skeleton_bone(const GalleyAsset* skeleton, uint32_t index, GalleyBone* bone,
                                  uint32_t size);

/// The index of the bone with this name, or `GALLEY_ERROR_NOT_FOUND`.
GalleyStatus galley_skeleton_find_bone(const GalleyAsset* skeleton, GalleyText name,
                                       uint32_t* index);

/// Joints are in the source's order.
GalleyStatus galley_skeleton_joint(const GalleyAsset* skeleton, uint32_t index, GalleyJoint* joint,
                                   uint32_t size);

/// What a clip states of itself.
typedef struct GalleyAnimationInfo {
    float duration; ///< in seconds
    float error;    ///< no point is ever further from the source's, in metres
    uint32_t target_count;
} GalleyAnimationInfo;

/// A node that a clip moves.
typedef struct GalleyAnimationTarget {
    GalleyText name; ///< as a bone's
    uint32_t node;   ///< in the model from the same source
    uint32_t reserved;
} GalleyAnimationTarget;

/// Describes a clip.
GalleyStatus galley_animation_info(const GalleyAsset* clip, GalleyAnimationInfo* info,
                                   uint32_t size);

/// Targets are in the order of their nodes.
GalleyStatus galley_animation_target(const GalleyAsset* clip, uint32_t index,
                                     GalleyAnimationTarget* target, uint32_t size);

/// Finds the bone with the name of each target of a clip, which may be from another source, or -1.
/// `binding` needs a place for each target.
GalleyStatus galley_animation_bind(const GalleyAsset* clip, const GalleyAsset* skeleton,
                                   int32_t* binding, uint32_t count);

/// What a time outside a clip means.
typedef uint32_t GalleyPlayback;
enum {
    GALLEY_PLAYBACK_CLAMP = 0,
    GALLEY_PLAYBACK_LOOP = 1,
};

/// Sets the rest pose. It needs a place for each node of all scenes, or for each bone.
GalleyStatus galley_pose_rest(const GalleyAsset* rig, GalleyTransform* pose, uint32_t count);

/// Poses the nodes of the model from the clip's own source. It sets only what the clip has tracks
/// for, and skips nodes past `count`.
GalleyStatus galley_pose_nodes(const GalleyAsset* clip, double seconds, GalleyPlayback playback,
                               GalleyTransform* pose, uint32_t count);

/// The same for a skeleton, through what `galley_animation_bind` gave. A -1 masks a bone out.
GalleyStatus galley_pose_bones(const GalleyAsset* clip, double seconds, GalleyPlayback playback,
                               const int32_t* binding, uint32_t binding_count,
                               GalleyTransform* pose, uint32_t count);

/// Sets those morph weights of the mesh at one node that the clip has tracks for.
GalleyStatus galley_pose_weights(const GalleyAsset* clip, double seconds, GalleyPlayback playback,
                                 uint32_t node, float* weights, uint32_t count);

/// From each node's or bone's space to the model's. Both arrays have `count` places.
GalleyStatus galley_pose_matrices(const GalleyAsset* rig, const GalleyTransform* pose,
                                  GalleyMatrix* matrices, uint32_t count);

/// For each joint, the matrix that a skinning shader blends, from the matrices of the bones.
GalleyStatus galley_skin_from_bones(const GalleyAsset* skeleton, const GalleyMatrix* bones,
                                    uint32_t bone_count, GalleyMatrix* palette,
                                    uint32_t joint_count);

/// The same from the matrices of the nodes of the model from the skeleton's own source.
GalleyStatus galley_skin_from_nodes(const GalleyAsset* skeleton, const GalleyMatrix* nodes,
                                    uint32_t node_count, GalleyMatrix* palette,
                                    uint32_t joint_count);

#ifdef __cplusplus
}
#endif
