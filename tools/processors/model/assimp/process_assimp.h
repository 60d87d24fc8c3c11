#pragma once

#include "cook/interface/context.h"

namespace galley {

/// The processor of `assimp_handler`.
[[nodiscard]] Result<void> process_with_assimp(Context& context);

} // namespace galley
