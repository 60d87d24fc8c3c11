#include "cook/queries/graphviz.h"

#include <galley/core/text.h>

namespace galley {
namespace {

/// Graphviz gives a meaning to backslashes in a label, and to HTML's entities too.
std::string label(std::string_view text) {
    std::string quoted = "label=\"";
    for (const char c : printable(text)) {
        if (c == '"' || c == '\\') quoted += '\\';
        quoted += c;
        if (c == '&') quoted += "amp;";
    }
    return quoted + '"';
}

std::string_view style_of(NodeState state) {
    if (state == NodeState::ok) return "";
    return state == NodeState::failed ? ", color=red" : ", style=dashed";
}

std::string_view style_of(Need need) {
    if (need == Need::file || need == Need::look_up) return ", color=gray50";
    if (need == Need::output) return ", style=bold";
    return need == Need::soft ? ", style=dashed" : "";
}

} // namespace

std::vector<std::string> write_graphviz(const Graph& graph) {
    std::vector<std::string> lines = {"digraph galley {", "  rankdir=LR;"};
    // Nodes go by number, since DOT cannot spell a name that ends in a backslash.
    std::map<std::string_view, std::size_t> numbers;
    for (const auto& [name, node] : graph.nodes) {
        const std::size_t number = numbers.size();
        numbers.emplace(name, number);
        lines.push_back(concat("  n", number, " [", label(name),
                               is_file_node(name) ? ", shape=note" : ", shape=box",
                               style_of(node.state), "];"));
    }
    for (const auto& [from, to, need, fragment] : graph.edges) {
        lines.push_back(concat("  n", numbers[from], " -> n", numbers[to], " [",
                               label(concat(name_of(need), fragment.empty() ? "" : " #", fragment)),
                               style_of(need), "];"));
    }
    lines.emplace_back("}");
    return lines;
}

} // namespace galley
