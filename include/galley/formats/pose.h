// Plays clips. A *pose* is a `Transform` for each node of a model, or for each bone of a skeleton,
// in an array that the game owns. Nothing here allocates or keeps state, so any thread may sample
// any time. A clip sets only what it has tracks for: start from the rest pose, or from another
// clip's.
//
//     bind_bones(walk, skeleton, binding);                          // once
//
//     set_rest_pose(skeleton, pose);
//     sample_bones(walk, walk.at(seconds, Playback::loop), binding, pose);
//     to_model_space(skeleton, pose, matrices);
//     skin_from_bones(skeleton, matrices, palette);

#pragma once

#include <galley/formats/animation.h>
#include <galley/formats/skeleton.h>

namespace galley {

class ModelView;

/// In a binding: the target has no bone.
inline constexpr std::uint32_t unbound = 0xFFFFFFFF;

/// Nodes past the end of `pose` are skipped, so `ModelView::node_count()` places will do for the
/// default scene.
void set_rest_pose(const ModelView& model, std::span<Transform> pose);
/// `pose` must have a place for each bone.
void set_rest_pose(const SkeletonView& skeleton, std::span<Transform> pose);

/// Poses the nodes of the model from the clip's own source. Those past the end of `pose` are
/// skipped.
void sample_nodes(const AnimationView& clip, ClipTime time, std::span<Transform> pose);

/// Finds the bone with the name of each target of a clip, which may be from another source, and
/// tells how many have one. `binding` must have a place for each target.
std::size_t bind_bones(const AnimationView& clip, const SkeletonView& skeleton,
                       std::span<std::uint32_t> binding);

/// Poses a skeleton. `binding` must have a place for each target; those that it puts past the end
/// of `pose` are skipped, so `unbound` masks a bone out.
void sample_bones(const AnimationView& clip, ClipTime time, std::span<const std::uint32_t> binding,
                  std::span<Transform> pose);

/// Sets the morph weights of the mesh at one target, which `AnimationView::find_target` gives.
/// Those past the end of `weights` are skipped.
void sample_weights(const AnimationView& clip, ClipTime time, std::size_t target,
                    std::span<float> weights);

/// From each node's space to the model's. Nodes past the end of either array are skipped.
void to_model_space(const ModelView& model, std::span<const Transform> pose,
                    std::span<Matrix4> matrices);
/// From each bone's space to the model's. Both arrays must have a place for each bone.
void to_model_space(const SkeletonView& skeleton, std::span<const Transform> pose,
                    std::span<Matrix4> matrices);

/// For each joint, the matrix from the mesh's space to the model's, which a skinning shader blends
/// by a vertex's weights; the transform of the mesh's own node does not apply. `bones` is from
/// `to_model_space`, and `palette` must have a place for each joint.
void skin_from_bones(const SkeletonView& skeleton, std::span<const Matrix4> bones,
                     std::span<Matrix4> palette);
/// The same from the nodes of the model from the skeleton's own source. A joint whose node is past
/// the end of `nodes` leaves its vertices where they are.
void skin_from_nodes(const SkeletonView& skeleton, std::span<const Matrix4> nodes,
                     std::span<Matrix4> palette);

} // namespace galley
