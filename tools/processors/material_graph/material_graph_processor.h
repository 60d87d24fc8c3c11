#pragma once

#include "cook/interface/handler.h"

namespace galley {

/// For `.matgraph` files. It is isolated, and only the worker has its processor.
[[nodiscard]] Handler material_graph_handler();

} // namespace galley
