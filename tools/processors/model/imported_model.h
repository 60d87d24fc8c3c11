// A model between its importer and its cooked form. Every index in it is in range and every number
// finite, and nothing in it is peculiar to one source format.

#pragma once

#include "processors/geometry/imported_mesh.h"
#include "processors/geometry/imported_rig.h"
#include "processors/texture/texture_processor.h"

#include <galley/formats/material_instance.h>
#include <galley/formats/model.h>

namespace galley {

/// An image that a material uses: a file of its own, or a file's bytes within the source.
struct ImportedImage {
    std::string name;
    std::string place; ///< where the source has it, for messages
    std::string path;  ///< for `Context::refer`; empty if the image is embedded
    Bytes bytes;       ///< with neither, the image is nowhere to be found, and was warned of
    Position position; ///< of the path, if that is at fault and the source is text
};

struct ImportedSlot {
    TextureSlot slot; ///< without its address
    std::uint32_t image = 0;
    TextureRole role = TextureRole::color;
    std::optional<float> cutoff; ///< the texture's alpha below which the surface is absent
};

struct ImportedMaterial {
    std::string name;
    AlphaMode alpha_mode = AlphaMode::opaque;
    bool double_sided = false;
    std::vector<MaterialParameter> parameters;
    std::vector<ImportedSlot> slots;
};

struct ImportedScene {
    std::string name;
    std::vector<std::uint32_t> roots;
};

/// The units and axes that a source says it has.
struct SourceSpace {
    double metres_per_unit = 1;

    /// Where its x, y and z go: each along one of our axes, of length one. It may be a reflection.
    std::array<Float3, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
};

struct ImportedModel {
    SourceSpace space;                 ///< an importer converts nothing
    std::vector<ImportedNode> nodes;   ///< those of the default scene first
    std::vector<ImportedScene> scenes; ///< the default one first; with none, it has all nodes
    std::vector<ImportedSkin> skins;
    std::vector<ImportedAnimation> animations;
    std::vector<ModelCamera> cameras;
    std::vector<ModelLight> lights;
    std::vector<ImportedMesh> meshes;
    std::vector<ImportedMaterial> materials;
    std::vector<ImportedImage> images;
    std::vector<std::string> variants; ///< the names of its material variants
    /// Where the importer has taken an exporter's turn and scale out of the root nodes: how the
    /// model's units and axes now lie in `space`, which stays the file's for settings to override.
    SourceSpace within_space = {};

    std::vector<Buffer> storage; ///< what images point into, where the context does not own it
};

/// How many nodes the default scene has.
[[nodiscard]] std::size_t default_node_count(const ImportedModel& model);

/// For each mesh, the most that a node or a skin scales it by; 1 if none shows it at any size.
[[nodiscard]] std::vector<double> mesh_scales(const ImportedModel& model);

} // namespace galley
