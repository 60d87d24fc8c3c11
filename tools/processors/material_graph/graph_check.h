#pragma once

#include "processors/material_graph/graph.h"

namespace galley {

/// What follows from a graph's links.
struct CheckedGraph {
    /// The nodes that the surface needs, each after its inputs, and the surface last. The order
    /// follows from the links alone, not from the document's order.
    std::vector<std::size_t> live;

    std::vector<PinType> results;       ///< for each node: a fixed type, or `unknown`
    std::vector<PinType> common;        ///< for each node: what its `common` pins have become
    std::vector<GraphProblem> problems; ///< the graph's own too, in the document's order

    /// Whether no problem is an error. Only then is there code to write.
    [[nodiscard]] bool is_sound() const;
};

/// Finds cycles and infers types, in linear time and without recursion. A scalar widens to any
/// vector; nothing else converts by itself. A node that the surface does not need may lack inputs,
/// as one does while it is being wired, but is checked otherwise. What only follows from another
/// problem is not reported.
[[nodiscard]] CheckedGraph check_graph(const MaterialGraph& graph);

} // namespace galley
