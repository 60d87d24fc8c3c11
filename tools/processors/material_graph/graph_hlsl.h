// A graph as a surface shader for `engine:/shaders/surface.hlsli`.
//
// The text depends only on the live nodes and their links: not on places, on the document's order,
// on defaults or on textures. So it is its own cache key. Nothing that a user names is copied into
// it: identifiers are made from a name's ASCII letters and digits and get a suffix that no keyword
// and no name of the engine has, and comments hold only the library's words.

#pragma once

#include "processors/material_graph/graph_check.h"

#include <map>

namespace galley {

struct GraphShader {
    /// Who wrote a line of the text.
    struct Origin {
        std::size_t node = 0;
        std::string_view pin = {};
    };

    std::string text;

    /// From the graph's names to the identifiers in the text, for those that are live. A slot is
    /// its identifier with `_texture` and with `_sampler`, and with `_rows` for its coordinates.
    std::map<std::string, std::string> parameters, slots, flags;

    std::map<std::uint32_t, Origin> origins; ///< by line, from 1
};

/// The HLSL of a graph that is sound. Nodes that compute the same share one variable.
[[nodiscard]] GraphShader write_hlsl(const MaterialGraph& graph, const CheckedGraph& checked);

/// What the compiler says of `shader.text`, as a diagnostic about the node that wrote the line. One
/// about another file stays as it is.
[[nodiscard]] Diagnostic at_its_node(Diagnostic diagnostic, const MaterialGraph& graph,
                                     const GraphShader& shader);

} // namespace galley
