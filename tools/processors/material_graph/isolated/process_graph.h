#pragma once

#include "cook/interface/context.h"

namespace galley {

/// The processor of `material_graph_handler`.
[[nodiscard]] Result<void> process_material_graph(Context& context);

} // namespace galley
