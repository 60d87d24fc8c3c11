// A material graph as its JSON document says it.
//
//     {
//       "version": 1,
//       "parameters": {"Tint": [1, 0.5, 0.2]},
//       "textures": {"Wood": "wood.png"},
//       "nodes": {
//         "wood": {"type": "sample", "position": [0, 0], "texture": "Wood"},
//         "tint": {"type": "parameter", "position": [0, 120], "parameter": "Tint"},
//         "tinted": {"type": "multiply", "inputs": {"a": "wood.rgb", "b": "tint"}},
//         "out": {"type": "surface", "inputs": {"base_color": "tinted", "roughness": 0.8}}
//       }
//     }
//
// A node's id is its key, and a link lies at the input that it feeds. With a list of nodes and a
// list of links, one edit would renumber others and two people's edits would meet at the lists'
// ends; this way an edit changes the lines of one node, and no pin can be fed twice.

#pragma once

#include "processors/material_graph/node_library.h"

#include <galley/core/bytes.h>
#include <galley/core/diagnostic.h>
#include <galley/data/data_node.h>

#include <array>

namespace galley {

/// The newest version of the document that this build reads.
inline constexpr std::int64_t graph_version = 1;

/// Something wrong with a graph, with the node and the pin as data, so that they can be marked.
struct GraphProblem {
    std::string node; ///< its id; empty if the problem is no node's
    std::string pin;  ///< an input or a property; empty if the problem is the whole node's
    Position position = {};
    std::string message;
    std::string help = {};
    Severity severity = Severity::error;
};

/// `problem` as a diagnostic about the graph's source, whose message starts with node and pin.
[[nodiscard]] Diagnostic to_diagnostic(const GraphProblem& problem);

/// A scalar or a vector of finite numbers.
struct Numbers {
    std::array<float, 4> values = {};
    PinType type = PinType::unknown;
};

/// An output of another node.
struct Wire {
    std::size_t node = 0; ///< in `MaterialGraph::nodes`
    std::size_t pin = 0;  ///< in that node's `NodeType::outputs`
};

/// What an input is given.
struct GraphInput {
    /// Something that could not be read, and has its problem.
    struct Broken {};

    std::variant<std::monostate, Broken, Numbers, Wire> source;
    Position position = {};
};

struct MaterialNode {
    std::string id;
    Position position = {};              ///< of the id in the document
    std::array<float, 2> place = {};     ///< on an editor's canvas
    const NodeType* type = nullptr;      ///< null if the library has no such type
    std::vector<GraphInput> inputs = {}; ///< one for each of the type's
    bool is_broken = false;              ///< whether its type or a property could not be read

    Numbers value = {};    ///< its `value`; or only the type of its `parameter` or `result`
    std::string text = {}; ///< its other property; a `mask` is in the letters `xyzw`
    Position text_position = {};

    /// Whether its type has `property`.
    [[nodiscard]] bool has(Property property) const;
};

struct MaterialGraph {
    std::vector<MaterialNode> nodes; ///< in the document's order

    /// The keys that a graph has in common with a `.mat`. Only `state` may be absent.
    DataNode material;

    std::vector<GraphProblem> problems; ///< what could not be read
};

/// Reads as much of a graph as it can, in linear time. It is an error only if `source` is no JSON,
/// or no graph of a known version.
[[nodiscard]] Result<MaterialGraph> read_graph(Bytes source, std::uint32_t max_nesting);

} // namespace galley
