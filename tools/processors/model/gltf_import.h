#pragma once

#include "cook/interface/context.h"
#include "processors/model/gltf_draco.h"
#include "processors/model/imported_model.h"

namespace galley {

/// The content of the glTF or GLB source. What is left out is reported as a warning. An error names
/// its place in the JSON. Without `decode_draco`, it is `pending` for a file that needs Draco.
[[nodiscard]] Result<ImportedModel> import_gltf(Context& context,
                                                DecodeDraco decode_draco = nullptr);

/// The versions of the libraries that shape what it gives.
[[nodiscard]] std::string gltf_libraries();

} // namespace galley
