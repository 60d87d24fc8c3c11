#include <galley/formats/pose.h>

#include <galley/formats/model.h>

#include <algorithm>
#include <cassert>

namespace galley {
namespace {

Matrix4 matrix_of(const Transform& transform) {
    const auto [x, y, z, w] = transform.rotation;
    const Float3 axes[] = {{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                           {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
                           {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};
    Matrix4 matrix = {};
    for (std::size_t i = 0; i < 3; ++i) {
        for (std::size_t k = 0; k < 3; ++k) matrix[4 * i + k] = axes[i][k] * transform.scale[i];
        matrix[12 + i] = transform.translation[i];
    }
    matrix[15] = 1;
    return matrix;
}

Matrix4 product(const Matrix4& outer, const Matrix4& inner) {
    Matrix4 both;
    for (std::size_t column = 0; column < 16; column += 4) {
        for (std::size_t row = 0; row < 4; ++row) {
            both[column + row] = outer[row] * inner[column] + outer[4 + row] * inner[column + 1] +
                                 outer[8 + row] * inner[column + 2] +
                                 outer[12 + row] * inner[column + 3];
        }
    }
    return both;
}

/// `parent_of` gives an earlier index, or nothing.
void concatenate(std::size_t count, const auto& parent_of, std::span<const Transform> pose,
                 std::span<Matrix4> matrices) {
    assert(pose.size() >= count && matrices.size() >= count);
    for (std::size_t i = 0; i < count; ++i) {
        const std::optional<std::uint32_t> parent = parent_of(i);
        const Matrix4 local = matrix_of(pose[i]);
        matrices[i] = parent ? product(matrices[*parent], local) : local;
    }
}

void sample_target(const AnimationView& clip, ClipTime time, const AnimationTarget& target,
                   Transform& transform) {
    for (std::size_t i = target.first_track; i < target.first_track + target.track_count; ++i) {
        const TrackProperty property = clip.track(i).property;
        if (property == TrackProperty::weight) continue;
        const Float4 value = clip.value(i, time);
        const Float3 vector = {value[0], value[1], value[2]};
        if (property == TrackProperty::translation) transform.translation = vector;
        if (property == TrackProperty::rotation) transform.rotation = value;
        if (property == TrackProperty::scale) transform.scale = vector;
    }
}

} // namespace

void set_rest_pose(const ModelView& model, std::span<Transform> pose) {
    const std::size_t count = std::min(model.total_node_count(), pose.size());
    for (std::size_t i = 0; i < count; ++i) pose[i] = model.node(i).local;
}

void set_rest_pose(const SkeletonView& skeleton, std::span<Transform> pose) {
    assert(pose.size() >= skeleton.bone_count());
    for (std::size_t i = 0; i < skeleton.bone_count(); ++i) pose[i] = skeleton.bone(i).rest;
}

void sample_nodes(const AnimationView& clip, ClipTime time, std::span<Transform> pose) {
    for (std::size_t i = 0; i < clip.target_count(); ++i) {
        const AnimationTarget target = clip.target(i);
        if (target.node < pose.size()) sample_target(clip, time, target, pose[target.node]);
    }
}

std::size_t bind_bones(const AnimationView& clip, const SkeletonView& skeleton,
                       std::span<std::uint32_t> binding) {
    assert(binding.size() >= clip.target_count());
    std::size_t found = 0;
    for (std::size_t i = 0; i < clip.target_count(); ++i) {
        binding[i] = skeleton.find_bone(clip.target(i).name).value_or(unbound);
        if (binding[i] != unbound) ++found;
    }
    return found;
}

void sample_bones(const AnimationView& clip, ClipTime time, std::span<const std::uint32_t> binding,
                  std::span<Transform> pose) {
    assert(binding.size() >= clip.target_count());
    for (std::size_t i = 0; i < clip.target_count(); ++i) {
        if (binding[i] < pose.size()) sample_target(clip, time, clip.target(i), pose[binding[i]]);
    }
}

void sample_weights(const AnimationView& clip, ClipTime time, std::size_t target,
                    std::span<float> weights) {
    const AnimationTarget found = clip.target(target);
    for (std::size_t i = found.first_track; i < found.first_track + found.track_count; ++i) {
        const AnimationTrack track = clip.track(i);
        if (track.property == TrackProperty::weight && track.morph_target < weights.size()) {
            weights[track.morph_target] = clip.value(i, time)[0];
        }
    }
}

void to_model_space(const ModelView& model, std::span<const Transform> pose,
                    std::span<Matrix4> matrices) {
    const auto parent_of = [&](std::size_t i) { return model.node(i).parent; };
    const std::size_t count = std::min({model.total_node_count(), pose.size(), matrices.size()});
    concatenate(count, parent_of, pose, matrices);
}

void to_model_space(const SkeletonView& skeleton, std::span<const Transform> pose,
                    std::span<Matrix4> matrices) {
    const auto parent_of = [&](std::size_t i) { return skeleton.bone(i).parent; };
    concatenate(skeleton.bone_count(), parent_of, pose, matrices);
}

void skin_from_bones(const SkeletonView& skeleton, std::span<const Matrix4> bones,
                     std::span<Matrix4> palette) {
    assert(bones.size() >= skeleton.bone_count() && palette.size() >= skeleton.joint_count());
    for (std::size_t i = 0; i < skeleton.joint_count(); ++i) {
        const SkeletonJoint joint = skeleton.joint(i);
        palette[i] = product(bones[joint.bone], joint.inverse_bind);
    }
}

void skin_from_nodes(const SkeletonView& skeleton, std::span<const Matrix4> nodes,
                     std::span<Matrix4> palette) {
    assert(palette.size() >= skeleton.joint_count());
    for (std::size_t i = 0; i < skeleton.joint_count(); ++i) {
        const SkeletonJoint joint = skeleton.joint(i);
        const std::uint32_t node = skeleton.bone(joint.bone).node;
        palette[i] =
            node < nodes.size() ? product(nodes[node], joint.inverse_bind) : matrix_of(Transform());
    }
}

} // namespace galley
