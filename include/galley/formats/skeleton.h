// A `SKL` payload: the part of a model's tree that bends one skin. Its *joints* are what a mesh's
// vertices name, in the source's order. Its *bones* are the nodes of those joints and every node
// above them, parents first, so that a skeleton is posed in the model's space without the model.
// See pose.h for that.
//
//   SKEL  one record a bone
//   JNTS  one record a joint
//   ORDR  the index of each bone as a u32, in the byte order of their names
//   TEXT  the characters of names

#pragma once

#include <galley/core/result.h>
#include <galley/formats/asset_type.h>
#include <galley/formats/geometry.h>

#include <optional>

namespace galley {

/// A node of the model that a skin depends on.
struct SkeletonBone {
    /// The node's, with `#1`, `#2` and so on after it if it is empty or an earlier node's too.
    std::string_view name;
    std::optional<std::uint32_t> parent; ///< a bone, below this one's own index
    std::uint32_t node = 0;              ///< in the model from the same source
    Transform rest;                      ///< from this bone's space to its parent's

    friend bool operator==(const SkeletonBone&, const SkeletonBone&) = default;
};

/// What a vertex may follow.
struct SkeletonJoint {
    std::uint32_t bone = 0;
    Matrix4 inverse_bind = {}; ///< from the mesh's space to the bone's

    friend bool operator==(const SkeletonJoint&, const SkeletonJoint&) = default;
};

/// A cooked skeleton, viewed in place. Valid while the bytes that it was opened on live.
class SkeletonView {
public:
    /// What a catalog must say of an asset for it to be opened as this.
    [[nodiscard]] static AssetType type();

    /// Checks every offset and index but those of nodes, so `payload` may be untrusted.
    [[nodiscard]] static Result<SkeletonView> open(Bytes payload);

    /// At least 1.
    [[nodiscard]] std::size_t bone_count() const;
    /// `index` must be below `bone_count()`.
    [[nodiscard]] SkeletonBone bone(std::size_t index) const;
    /// The index of the bone with this name, if there is one, in logarithmic time.
    [[nodiscard]] std::optional<std::uint32_t> find_bone(std::string_view name) const;

    /// The number of matrices that a skinning shader needs.
    [[nodiscard]] std::size_t joint_count() const;
    /// `index` must be below `joint_count()`.
    [[nodiscard]] SkeletonJoint joint(std::size_t index) const;

private:
    SkeletonView() = default;
    [[nodiscard]] Result<void> check() const;

    Bytes bones_, joints_, text_;
    std::span<const std::uint32_t> by_name_;
};

/// A payload for `SkeletonView`.
[[nodiscard]] Buffer write_skeleton(std::span<const SkeletonBone> bones,
                                    std::span<const SkeletonJoint> joints);

} // namespace galley
