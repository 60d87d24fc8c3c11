#pragma once

#include "cook/interface/context.h"
#include "processors/model/gltf_draco.h"

namespace galley {

/// A `DecodeDraco`.
[[nodiscard]] Result<DracoGeometry> decode_draco(Bytes compressed);

/// The processor of `model_handler`, with Draco.
[[nodiscard]] Result<void> process_gltf_with_draco(Context& context);

} // namespace galley
