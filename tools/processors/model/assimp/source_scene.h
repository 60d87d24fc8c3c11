// What Assimp has read, with the quirks of its format put right. Each format's reader makes one, and
// common code turns it into an `ImportedModel`.

#pragma once

#include "processors/model/assimp/assimp_reader.h"
#include "processors/model/assimp/source_material.h"

namespace galley {

using Matrix = aiMatrix4x4t<double>;

/// One of the author's nodes. Its transform is `before`, times each link's, times `after`.
struct SourceNode {
    std::string name;
    std::optional<std::uint32_t> parent; ///< below its own index
    std::vector<const aiNode*> links;    ///< each may be animated; bones name the last
    Matrix before = {}, after = {};

    std::vector<unsigned> parts = {}; ///< Assimp's meshes, which make one of ours
    std::string mesh_name = {};       ///< may be empty
    Matrix mesh_transform = {};       ///< within the last link; children do not inherit it

    std::optional<ModelCamera> camera = {};
    std::optional<ModelLight> light = {};
};

/// Those of Assimp's animations that play together.
struct SourceClip {
    std::string name;
    std::vector<const aiAnimation*> animations;
};

struct SourceScene {
    std::unique_ptr<aiScene> assimp;
    SourceSpace space = {};
    std::vector<SourceNode> nodes = {};
    std::vector<SourceClip> clips = {};

    /// By a mesh's `mMaterialIndex`; nothing for one that Assimp made up, or that no mesh uses.
    std::vector<std::optional<SourceMaterial>> materials = {};
};

/// Each reads the context's source.
[[nodiscard]] Result<SourceScene> read_fbx(Context& context, Warnings& warnings);
[[nodiscard]] Result<SourceScene> read_obj(Context& context, Warnings& warnings);
[[nodiscard]] Result<SourceScene> read_collada(Context& context, Warnings& warnings);

/// The materials of an FBX or COLLADA scene. Blender gives Phong's values meanings of its own.
[[nodiscard]] std::vector<std::optional<SourceMaterial>>
materials_of(const aiScene& scene, bool is_blender_fbx, Warnings& warnings);

/// Nothing, with a warning, for an ambient or an area light. A spot's angles must be of whole cones.
[[nodiscard]] std::optional<ModelLight> light_of(const aiLight& light, Warnings& warnings);

/// Finds nodes by the names that bones and animation channels have for them.
class NodeNames {
public:
    /// `nodes` must outlive it.
    explicit NodeNames(std::span<const SourceNode> nodes);

    /// In their order. There is a warning if there are none, or several.
    [[nodiscard]] std::span<const std::uint32_t> find(std::string_view name, Warnings& warnings) const;

private:
    std::map<std::string_view, std::vector<std::uint32_t>> nodes_;
};

/// Nothing if floats cannot hold it.
[[nodiscard]] std::optional<Affine> affine_of(const Matrix& matrix);

/// The error for a node of which `affine_of` gave nothing.
[[nodiscard]] Error unplaceable(const SourceNode& node);

/// Fills in the model's meshes and skins, and its nodes' indices of them. `materials` has the
/// model's index for each of the scene's.
[[nodiscard]] Result<void> import_meshes(const SourceScene& scene,
                                         std::span<const std::optional<std::uint32_t>> materials,
                                         Warnings& warnings, ImportedModel& model);

/// Fills in the model's animations. It has its nodes and meshes.
[[nodiscard]] Result<void> import_animations(const SourceScene& scene, Warnings& warnings,
                                             ImportedModel& model);

} // namespace galley
