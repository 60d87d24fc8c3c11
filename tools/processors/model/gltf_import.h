#pragma once

#include "processors/model/gltf_file.h"
#include "processors/model/imported_model.h"

namespace galley {

/// The static content of the glTF or GLB source. What is left out is reported as a warning. An
/// error names its place in the JSON.
[[nodiscard]] Result<ImportedModel> import_gltf(Context& context);

// Its three stages, in their order. Each leaves its faults in the file's document.

/// Every material, and the images that they use.
void import_materials(GltfFile& file, ImportedModel& model);
/// Every mesh.
void import_meshes(GltfFile& file, ImportedModel& model);
/// The nodes of the default scene.
void import_nodes(GltfFile& file, ImportedModel& model);

} // namespace galley
