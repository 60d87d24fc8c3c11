#pragma once

#include "cook/queries/graph.h"

namespace galley {

/// The lines of `graph` in Graphviz's DOT language. Each name is drawn as a terminal would show it,
/// with control characters as `\xNN`.
[[nodiscard]] std::vector<std::string> write_graphviz(const Graph& graph);

} // namespace galley
