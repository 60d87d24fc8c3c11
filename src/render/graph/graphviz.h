#pragma once

#include "render/graph/declarations.h"

namespace galley::render {

/// See `Graph::to_graphviz`. Without `steps`, no pass counts as culled.
[[nodiscard]] std::string write_graphviz(const Declarations& graph, std::span<const Step> steps);

} // namespace galley::render
