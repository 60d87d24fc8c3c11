// What needs what, as the last cooks recorded it. A node is an action, with all its fragments, or a
// file that an action read or looked for besides its source.

#pragma once

#include "cook/queries/history.h"

#include <set>

namespace galley {

enum class NodeState : std::uint8_t {
    ok,
    failed,
    missing, ///< a file that does not exist, or an address that nothing has been cooked for
};

struct GraphNode {
    std::string source; ///< a URI; empty for an address that no source has
    NodeState state = NodeState::ok;
};

/// How one node needs another. A look-up counts only where nothing else was done with what it
/// found. The last three are references, by their `EdgeKind`.
enum class Need : std::uint8_t { file, look_up, output, hard, soft, client_only };

struct GraphEdge {
    std::string from;
    std::string to;
    Need need = Need::file;
    std::string fragment = {}; ///< of `to`

    friend auto operator<=>(const GraphEdge&, const GraphEdge&) = default;
};

struct Graph {
    /// By name: an action's address, or a file's URI.
    std::map<std::string, GraphNode> nodes;
    std::set<GraphEdge> edges;
};

/// What lies on either side of some nodes, at any distance.
struct Neighbourhood {
    Graph graph;                         ///< all that the other members name
    std::set<std::string> subjects;      ///< those nodes
    std::vector<GraphEdge> dependencies; ///< the nearest first
    std::vector<GraphEdge> dependants;
};

/// References between the fragments of one action are left out.
[[nodiscard]] Graph whole_graph(const History& history);

/// Each name is as for `History::find`. A fragment stands for its action; a source for the file and
/// for its actions in all roles; a folder, of sources or of addresses, for all below it.
[[nodiscard]] Result<Neighbourhood> neighbourhood_of(const History& history,
                                                     std::span<const std::string> names);

/// The same two from a catalog alone, such as a pack's: only assets, and only references.
[[nodiscard]] Graph whole_graph(const CookedContent& content);
[[nodiscard]] Result<Neighbourhood> neighbourhood_of(const CookedContent& content,
                                                     std::span<const std::string> names);

/// Whether the node called `name` is a file.
[[nodiscard]] bool is_file_node(std::string_view name);

/// "ok", "failed" or "missing".
[[nodiscard]] std::string_view name_of(NodeState state);

/// "reads", "looks_for", "requires", "hard", "soft" or "client_only".
[[nodiscard]] std::string_view name_of(Need need);

} // namespace galley
