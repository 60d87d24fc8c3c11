// What the material code is given, so that it knows a graph's parameters and slots by the graph's
// names, which may be any text, and not by the identifiers that stand for them in HLSL.

#pragma once

#include "processors/material_graph/graph_hlsl.h"

namespace galley {

/// For `cook_material`: the graph's state, and those of its declarations that `shader` uses. A slot
/// that is read as a normal map has that role, unless it names another.
[[nodiscard]] DataNode material_description(const MaterialGraph& graph, const CheckedGraph& checked,
                                            const GraphShader& shader);

/// A copy of the index that was compiled from `shader`, whose buffer's members have the graph's
/// names.
[[nodiscard]] Result<Buffer> with_graph_names(Bytes index, const GraphShader& shader);

} // namespace galley
