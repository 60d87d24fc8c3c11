// The stages of `import_gltf`, in their order. Each leaves its faults in the file's document, and
// may rely on those before it to have found none.

#pragma once

#include "processors/model/gltf_draco.h"
#include "processors/model/gltf_file.h"
#include "processors/model/imported_model.h"

namespace galley {

/// Every material, and the images that they use.
void import_materials(GltfFile& file, ImportedModel& model);

/// Every mesh, with its morph targets and material variants. `decode_draco` may be null.
void import_meshes(GltfFile& file, DecodeDraco decode_draco, ImportedModel& model);

/// Every camera and light.
void import_cameras_and_lights(GltfFile& file, ImportedModel& model);

/// For each of the file's nodes, its index in the model.
using NodeIndices = std::vector<std::uint32_t>;

/// Every node and scene.
[[nodiscard]] NodeIndices import_nodes(GltfFile& file, ImportedModel& model);

/// Every skin.
void import_skins(GltfFile& file, const NodeIndices& nodes, ImportedModel& model);

/// Every animation.
void import_animations(GltfFile& file, const NodeIndices& nodes, ImportedModel& model);

/// The `weights` of a mesh or of its node: one for each target, or none.
[[nodiscard]] std::vector<float> read_morph_weights(GltfFile& file, JsonValue list,
                                                    const ImportedMesh& mesh);

/// Whether `import_materials` reads the extension with this name.
[[nodiscard]] bool is_known_material_extension(std::string_view name);

} // namespace galley
