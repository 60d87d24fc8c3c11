#pragma once

#include "cook/interface/context.h"

namespace galley {

/// The processor of `model_handler`, with Draco.
[[nodiscard]] Result<void> process_gltf_with_draco(Context& context);

} // namespace galley
