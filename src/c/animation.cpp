#include <galley/c/animation.h>

#include "c/views.h"

#include <galley/formats/model.h>
#include <galley/formats/pose.h>

using namespace galley;
using namespace galley::c;

static_assert(u32(Playback::loop) == GALLEY_PLAYBACK_LOOP && u32(-1) == unbound);

namespace {

/// The caller's array, as one of the C++ type with the same layout.
template <class To, class From>
std::span<To> array_of(From* first, std::uint32_t count) {
    static_assert(sizeof(To) == sizeof(From) && alignof(To) == alignof(From));
    return {reinterpret_cast<To*>(first), count};
}

/// Gives `use(view, size of its pose)` for a model or a skeleton.
template <class Use>
GalleyStatus with_rig(const GalleyAsset* rig, Use use) {
    const ModelView* model = nullptr;
    const GalleyStatus as_model = find_view(rig, model);
    if (as_model == GALLEY_OK) return use(*model, model->total_node_count());
    if (as_model != GALLEY_ERROR_WRONG_TYPE) return as_model;
    const SkeletonView* skeleton = nullptr;
    GALLEY_C_TRY(find_view(rig, skeleton));
    return use(*skeleton, skeleton->bone_count());
}

/// A clip at a time.
struct Moment {
    const AnimationView* clip = nullptr;
    ClipTime time;
};

GalleyStatus find_moment(const GalleyAsset* clip, double seconds, GalleyPlayback playback,
                         Moment& moment) {
    if (playback > GALLEY_PLAYBACK_LOOP) return GALLEY_ERROR_ARGUMENT;
    GALLEY_C_TRY(find_view(clip, moment.clip));
    moment.time = moment.clip->at(seconds, static_cast<Playback>(playback));
    return GALLEY_OK;
}

} // namespace

GalleyStatus galley_skeleton_info(const GalleyAsset* skeleton, GalleySkeletonInfo* info,
                                  uint32_t size) {
    return ask<SkeletonView>(skeleton, info, size, [](const SkeletonView& view) {
        return GalleySkeletonInfo{.bone_count = u32(view.bone_count()),
                                  .joint_count = u32(view.joint_count())};
    });
}

GalleyStatus galley_skeleton_bone(const GalleyAsset* skeleton, uint32_t index, GalleyBone* bone,
                                  uint32_t size) {
    const auto make = [&](const SkeletonView& view) {
        const SkeletonBone found = view.bone(index);
        return GalleyBone{.name = to_c(found.name),
                          .parent = to_c(found.parent),
                          .node = found.node,
                          .rest = to_c(found.rest)};
    };
    return ask_at<SkeletonView>(skeleton, index, &SkeletonView::bone_count, bone, size, make);
}

GalleyStatus galley_skeleton_find_bone(const GalleyAsset* skeleton, GalleyText name,
                                       uint32_t* index) {
    return ask_named<SkeletonView>(skeleton, name, &SkeletonView::find_bone, index, sizeof *index,
                                   std::identity());
}

GalleyStatus galley_skeleton_joint(const GalleyAsset* skeleton, uint32_t index, GalleyJoint* joint,
                                   uint32_t size) {
    const auto make = [&](const SkeletonView& view) {
        const SkeletonJoint found = view.joint(index);
        return GalleyJoint{.inverse_bind = to_c(found.inverse_bind), .bone = found.bone};
    };
    return ask_at<SkeletonView>(skeleton, index, &SkeletonView::joint_count, joint, size, make);
}

GalleyStatus galley_animation_info(const GalleyAsset* clip, GalleyAnimationInfo* info,
                                   uint32_t size) {
    return ask<AnimationView>(clip, info, size, [](const AnimationView& view) {
        return GalleyAnimationInfo{.duration = view.facts().duration,
                                   .error = view.facts().error,
                                   .target_count = u32(view.target_count())};
    });
}

GalleyStatus galley_animation_target(const GalleyAsset* clip, uint32_t index,
                                     GalleyAnimationTarget* target, uint32_t size) {
    const auto make = [&](const AnimationView& view) {
        const AnimationTarget found = view.target(index);
        return GalleyAnimationTarget{.name = to_c(found.name), .node = found.node};
    };
    return ask_at<AnimationView>(clip, index, &AnimationView::target_count, target, size, make);
}

GalleyStatus galley_animation_bind(const GalleyAsset* clip, const GalleyAsset* skeleton,
                                   int32_t* binding, uint32_t count) {
    const AnimationView* view = nullptr;
    const SkeletonView* bones = nullptr;
    GALLEY_C_TRY(find_view(clip, view));
    GALLEY_C_TRY(find_view(skeleton, bones));
    GALLEY_C_TRY(check_array(binding, count, view->target_count()));
    bind_bones(*view, *bones, array_of<std::uint32_t>(binding, count));
    return GALLEY_OK;
}

GalleyStatus galley_pose_rest(const GalleyAsset* rig, GalleyTransform* pose, uint32_t count) {
    return with_rig(rig, [&](const auto& view, std::size_t needed) -> GalleyStatus {
        GALLEY_C_TRY(check_array(pose, count, needed));
        set_rest_pose(view, array_of<Transform>(pose, count));
        return GALLEY_OK;
    });
}

GalleyStatus galley_pose_nodes(const GalleyAsset* clip, double seconds, GalleyPlayback playback,
                               GalleyTransform* pose, uint32_t count) {
    Moment at;
    GALLEY_C_TRY(find_moment(clip, seconds, playback, at));
    GALLEY_C_TRY(check_array(pose, count));
    sample_nodes(*at.clip, at.time, array_of<Transform>(pose, count));
    return GALLEY_OK;
}

GalleyStatus galley_pose_bones(const GalleyAsset* clip, double seconds, GalleyPlayback playback,
                               const int32_t* binding, uint32_t binding_count,
                               GalleyTransform* pose, uint32_t count) {
    Moment at;
    GALLEY_C_TRY(find_moment(clip, seconds, playback, at));
    GALLEY_C_TRY(check_array(binding, binding_count, at.clip->target_count()));
    GALLEY_C_TRY(check_array(pose, count));
    sample_bones(*at.clip, at.time, array_of<const std::uint32_t>(binding, binding_count),
                 array_of<Transform>(pose, count));
    return GALLEY_OK;
}

GalleyStatus galley_pose_weights(const GalleyAsset* clip, double seconds, GalleyPlayback playback,
                                 uint32_t node, float* weights, uint32_t count) {
    Moment at;
    GALLEY_C_TRY(find_moment(clip, seconds, playback, at));
    GALLEY_C_TRY(check_array(weights, count));
    if (const std::optional<std::uint32_t> target = at.clip->find_target(node))
        sample_weights(*at.clip, at.time, *target, {weights, count});
    return GALLEY_OK;
}

GalleyStatus galley_pose_matrices(const GalleyAsset* rig, const GalleyTransform* pose,
                                  GalleyMatrix* matrices, uint32_t count) {
    return with_rig(rig, [&](const auto& view, std::size_t needed) -> GalleyStatus {
        GALLEY_C_TRY(check_array(pose, count, needed));
        GALLEY_C_TRY(check_array(matrices, count, needed));
        to_model_space(view, array_of<const Transform>(pose, count),
                       array_of<Matrix4>(matrices, count));
        return GALLEY_OK;
    });
}

GalleyStatus galley_skin_from_bones(const GalleyAsset* skeleton, const GalleyMatrix* bones,
                                    uint32_t bone_count, GalleyMatrix* palette,
                                    uint32_t joint_count) {
    const SkeletonView* view = nullptr;
    GALLEY_C_TRY(find_view(skeleton, view));
    GALLEY_C_TRY(check_array(bones, bone_count, view->bone_count()));
    GALLEY_C_TRY(check_array(palette, joint_count, view->joint_count()));
    skin_from_bones(*view, array_of<const Matrix4>(bones, bone_count),
                    array_of<Matrix4>(palette, joint_count));
    return GALLEY_OK;
}

GalleyStatus galley_skin_from_nodes(const GalleyAsset* skeleton, const GalleyMatrix* nodes,
                                    uint32_t node_count, GalleyMatrix* palette,
                                    uint32_t joint_count) {
    const SkeletonView* view = nullptr;
    GALLEY_C_TRY(find_view(skeleton, view));
    GALLEY_C_TRY(check_array(nodes, node_count));
    GALLEY_C_TRY(check_array(palette, joint_count, view->joint_count()));
    skin_from_nodes(*view, array_of<const Matrix4>(nodes, node_count),
                    array_of<Matrix4>(palette, joint_count));
    return GALLEY_OK;
}
