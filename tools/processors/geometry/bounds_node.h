#pragma once

#include <galley/data/type.h>
#include <galley/formats/geometry.h>

namespace galley {

/// As `inspect` shows it.
[[nodiscard]] inline DataNode node_of(const Bounds& bounds) {
    return DataNode::object({{"min", to_node(bounds.min)}, {"max", to_node(bounds.max)}});
}

} // namespace galley
