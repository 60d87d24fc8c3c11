// What Assimp has read, with the quirks of its format put right. Each format's reader makes one,
// and common code turns it into an `ImportedModel`.

#pragma once

#include "processors/model/assimp/assimp_reader.h"
#include "processors/model/assimp/source_material.h"

#include <galley/core/function_ref.h>

namespace galley {

using Vector = aiVector3t<double>;
using Matrix = aiMatrix4x4t<double>;

/// What one of Assimp's bones stands for.
struct SourceJoint {
    std::uint32_t node = 0;
    Matrix inverse_bind; ///< for vertices that have had their `mesh_transform`
};

/// One of the author's nodes.
struct SourceNode {
    std::string name;
    std::optional<std::uint32_t> parent; ///< below its own index
    Matrix to_parent = {};

    std::vector<unsigned> parts = {}; ///< Assimp's meshes, which make one of ours
    std::string mesh_name = {};       ///< may be empty
    Matrix mesh_transform = {};       ///< is applied to their vertices
    std::vector<ImportedTarget> targets = {};
    std::map<std::string, SourceJoint, std::less<>> joints = {}; ///< by the names of their bones

    std::optional<ModelCamera> camera = {};
    std::optional<ModelLight> light = {};
    bool is_coarser_level = false; ///< of a LOD group: its mesh is cooked, and no node places it
};

struct SourceScene {
    std::unique_ptr<aiScene> assimp;
    SourceSpace space = {}, within_space = {}; ///< as an `ImportedModel` has them
    std::vector<SourceNode> nodes = {};
    std::vector<ImportedAnimation> animations = {};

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

/// Nothing, with a warning, for an ambient or an area light. A spot's angles must be of whole
/// cones.
[[nodiscard]] std::optional<ModelLight> light_of(const aiLight& light, Warnings& warnings);

/// The error for a node that holds itself.
[[nodiscard]] Error node_cycle(std::string_view name);

/// An error if a tree that has `count` nodes may not have one more, below `depth` others.
[[nodiscard]] Result<void> check_tree_size(std::size_t depth, std::size_t count,
                                           const SourceLimits& limits);

/// Nothing if floats cannot hold it.
[[nodiscard]] std::optional<Affine> affine_of(const Matrix& matrix);

/// The error for a node of which `affine_of` gave nothing.
[[nodiscard]] Error unplaceable(const SourceNode& node);

/// Fills in the model's meshes and skins, and its nodes' indices of them. `materials` has the
/// model's index for each of the scene's.
[[nodiscard]] Result<void> import_meshes(const SourceScene& scene,
                                         std::span<const std::optional<std::uint32_t>> materials,
                                         Warnings& warnings, ImportedModel& model);

/// The times of a channel's keys, in seconds.
struct KeyTimes {
    std::vector<double> source;
    std::vector<float> ours; ///< from the start of the clip, and rising strictly
};

/// Sorts `times`, and drops those before `start` and those that floats cannot tell apart.
[[nodiscard]] KeyTimes key_times(std::vector<double> times, double start);

/// Adds the channels that give a node the transform `matrix_at(time)` at each of `times`, if any.
[[nodiscard]] Result<void> add_transform_channels(const SourceScene& scene, std::uint32_t node,
                                                  const KeyTimes& times,
                                                  FunctionRef<Matrix(double)> matrix_at,
                                                  ImportedAnimation& animation, Warnings& warnings);

/// The nodes of a COLLADA scene, by Assimp's names for them. Instances share one.
using NodesById = std::multimap<std::string_view, std::uint32_t>;

/// Without clips, all of a document's animations play together, and have no name.
[[nodiscard]] Result<void> add_collada_animations(const NodesById& nodes, bool has_clips,
                                                  SourceScene& scene, Warnings& warnings);

} // namespace galley
