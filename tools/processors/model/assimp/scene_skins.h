#pragma once

#include "processors/model/assimp/source_scene.h"

namespace galley {

/// How much one joint of a skin moves a vertex.
struct Influence {
    float weight = 0;
    std::uint32_t joint = 0;
};

/// The strongest influences of one vertex, by falling weight. They sum to one.
using Influences = std::array<Influence, 8>;

/// How one mesh is skinned.
struct Skinning {
    std::uint32_t skin = 0;
    std::uint16_t sets = 1;                     ///< of four joints
    std::vector<std::vector<Influences>> parts; ///< for each vertex of each of the node's parts
};

/// Gathers a model's skins. Assimp has bones for each part of each mesh; those that agree on where
/// their joints are bound share a skin, so a character of several meshes has one skeleton.
class SkinBuilder {
public:
    /// All must outlive it.
    SkinBuilder(const SourceScene& scene, Warnings& warnings, ImportedModel& model)
        : scene_(&scene), warnings_(&warnings), model_(&model) {}

    /// Nothing if the node's mesh has no bones.
    [[nodiscard]] Result<std::optional<Skinning>> add(std::uint32_t node);

    /// Calls each skin after its topmost joint, or after its mesh if that joint has several.
    void name_skins();

private:
    std::uint32_t merge(const std::map<std::uint32_t, Matrix4>& binds, std::string_view mesh);

    const SourceScene* scene_;
    Warnings* warnings_;
    ImportedModel* model_;
};

} // namespace galley
