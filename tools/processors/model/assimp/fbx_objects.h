// The objects of an FBX file, how they are connected, and what a node's properties mean.

#pragma once

#include "processors/model/assimp/fbx_records.h"
#include "processors/model/assimp/source_scene.h"

namespace galley {

/// Such as a node, a curve or a skin.
struct FbxObject {
    struct Link {
        const FbxObject* from;
        std::string_view property; ///< of the object that has the link; empty for a member
    };

    const FbxRecord* record = nullptr;
    std::string_view name = {};
    std::vector<Link> links = {}; ///< what is connected to it, in the file's order

    /// Its members whose records are called `kind`, and which are of `subtype` if that is given.
    [[nodiscard]] std::vector<const FbxObject*> members(std::string_view kind,
                                                        std::string_view subtype = {}) const;
};

/// The name of a child of `Objects`.
[[nodiscard]] std::string_view fbx_name_of(const FbxRecord& object);

/// By id. The scene's root is 0.
using FbxObjects = std::map<std::int64_t, FbxObject>;

/// `file` must outlive them.
[[nodiscard]] FbxObjects objects_of(const FbxRecord& file);

/// The properties of a node that can be animated, in the order of `FbxPose`.
inline constexpr std::array<std::string_view, 3> fbx_pose_properties = {
    "Lcl Translation", "Lcl Rotation", "Lcl Scaling"};

/// Translation, Euler angles in degrees, and scale.
using FbxPose = std::array<Vector, 3>;

/// One of the author's nodes.
class FbxNode {
public:
    explicit FbxNode(const FbxObject& model);

    /// From its space to its parent's, which has the scale `parent_scale`.
    [[nodiscard]] Matrix matrix(const FbxPose& pose, const Vector& parent_scale) const;

    /// Whether `matrix` depends on `parent_scale`.
    [[nodiscard]] bool undoes_parent_scale() const { return inheritance_ != Inheritance::plain; }

    /// What places its mesh, and not its children.
    [[nodiscard]] Matrix geometric() const;

    const FbxObject* object;
    FbxPose rest;
    Matrix before, after; ///< ours, around the file's transform

private:
    enum class Inheritance : std::uint8_t { along_own_axes, plain, none };

    Inheritance inheritance_;
    std::size_t order_ = 0;
    Matrix before_rotation_, before_scale_, after_scale_;
};

/// A slider that blends through one or more of a mesh's morph targets.
struct FbxBlendChannel {
    const FbxObject* object = nullptr;
    std::vector<std::string> names = {}; ///< of its targets
    std::vector<double> stops = {};      ///< the percentage at which each has its full weight

    /// The weight of each target at `percent`.
    [[nodiscard]] std::vector<float> weights(double percent) const;
    [[nodiscard]] double rest() const;
};

/// Those of the geometry of `model`, in the order of Assimp's targets.
[[nodiscard]] std::vector<FbxBlendChannel> blend_channels_of(const FbxObject& model);

/// Adds an animation for each take that has curves. `nodes` are those of `scene`.
[[nodiscard]] Result<void> add_fbx_takes(const FbxObjects& objects, std::span<const FbxNode> nodes,
                                         SourceScene& scene, Warnings& warnings);

} // namespace galley
