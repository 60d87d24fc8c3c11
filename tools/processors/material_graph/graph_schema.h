#pragma once

#include <galley/data/data_node.h>

namespace galley {

/// The JSON Schema of a graph, with every type of node, its pins and its description. It cannot
/// know whether links and types fit.
[[nodiscard]] DataNode graph_schema();

} // namespace galley
