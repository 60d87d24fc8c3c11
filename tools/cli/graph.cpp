#include "cli/content_choice.h"
#include "cli/printing.h"
#include "cook/queries/graphviz.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

namespace galley {
namespace {

DataNode to_json(const Graph& graph) {
    DataNode result = DataNode::object();
    DataNode& nodes = result.set("nodes", DataNode::array());
    for (const auto& [name, node] : graph.nodes) {
        nodes.push_back(DataNode::object({{"name", name},
                                          {"kind", is_file_node(name) ? "file" : "asset"},
                                          {"source", node.source},
                                          {"state", name_of(node.state)}}));
    }
    DataNode& edges = result.set("edges", DataNode::array());
    for (const auto& [from, to, need, fragment] : graph.edges) {
        edges.push_back(DataNode::object(
            {{"from", from}, {"to", to}, {"kind", name_of(need)}, {"fragment", fragment}}));
    }
    return result;
}

/// The node at one end of each edge, once.
DataNode names_at(std::span<const GraphEdge> edges, std::string GraphEdge::* end) {
    DataNode names = DataNode::array();
    std::set<std::string_view> seen;
    for (const GraphEdge& edge : edges) {
        if (seen.insert(edge.*end).second) names.push_back(edge.*end);
    }
    return names;
}

/// A node's name, with its state if that is news.
std::string marked(const Graph& graph, const std::string& name, std::string_view fragment = {}) {
    const NodeState state = graph.nodes.at(name).state;
    return concat(fragment_address(name, fragment),
                  state == NodeState::ok ? "" : concat(" (", name_of(state), ')'));
}

std::string verb_for(Need need) {
    if (need == Need::look_up) return "looks for";
    if (need < Need::hard) return std::string(name_of(need));
    return need == Need::hard ? "refers to" : concat("refers (", name_of(need), ") to");
}

void print_edges(std::string_view title, const Graph& graph, std::span<const GraphEdge> edges) {
    std::vector<std::vector<std::string>> rows;
    for (const auto& [from, to, need, fragment] : edges) {
        rows.push_back(
            {concat("  ", marked(graph, from)), verb_for(need), marked(graph, to, fragment)});
    }
    print_line(concat(title, edges.empty() ? ": none" : ":"));
    print_table(rows);
}

class GraphCommand final : public Command {
public:
    void declare(Syntax& syntax) override {
        syntax.command("graph", "Show what assets need, and what needs them",
                       "  galley graph assets:/Game/Boats/Ferry\n"
                       "  galley graph Props/Pier.bin               who reads this file\n"
                       "  galley graph --dot | dot -Tsvg -o graph.svg");
        syntax.arguments("ADDRESSES", names_,
                         "Addresses, paths or URIs, also of folders; all by default");
        content_.declare(syntax);
        syntax.flag("--dot", dot_, "Print the graph for Graphviz");
    }

    [[nodiscard]] bool needs_project() const override { return !content_.is_folder(); }

    Result<ExitStatus> run(Invocation& invocation) override {
        if (dot_ && invocation.json)
            return Error{ErrorCode::invalid, "--dot and --json cannot be used together"};
        GALLEY_LET(const Neighbourhood found, look(invocation));
        if (dot_) {
            for (const std::string& line : write_graphviz(found.graph)) print_line(line);
        } else if (invocation.json) {
            print_json(document(found));
        } else {
            print(found);
        }
        return ExitStatus::done;
    }

private:
    [[nodiscard]] Result<Neighbourhood> look(Invocation& invocation) const {
        if (content_.is_folder()) {
            GALLEY_LET(const CookedContent content, content_.open(invocation));
            return look_in(content, invocation);
        }
        JobSystem jobs;
        GALLEY_LET(const History history,
                   History::open(*invocation.project, invocation.flavor, jobs));
        return look_in(history, invocation);
    }

    template <class Record>
    [[nodiscard]] Result<Neighbourhood> look_in(const Record& record,
                                                const Invocation& invocation) const {
        if (names_.empty()) return Neighbourhood{whole_graph(record)};
        std::vector<std::string> uris;
        for (const std::string& name : names_) {
            GALLEY_LET(uris.emplace_back(), invocation.uri_for(name));
        }
        return neighbourhood_of(record, uris);
    }

    [[nodiscard]] DataNode document(const Neighbourhood& found) const {
        DataNode result = to_json(found.graph);
        if (names_.empty()) return result;
        result.set("dependencies", names_at(found.dependencies, &GraphEdge::to));
        result.set("dependants", names_at(found.dependants, &GraphEdge::from));
        return result;
    }

    void print(const Neighbourhood& found) const {
        const Graph& graph = found.graph;
        if (names_.empty()) {
            const std::vector<GraphEdge> all(graph.edges.begin(), graph.edges.end());
            return print_edges("dependencies", graph, all);
        }
        for (const std::string& name : found.subjects) {
            const std::string& source = graph.nodes.at(name).source;
            print_line(concat(marked(graph, name),
                              source.empty() || source == name ? "" : concat(", from ", source)));
        }
        print_edges("dependencies", graph, found.dependencies);
        print_edges("dependants", graph, found.dependants);
    }

    std::vector<std::string> names_;
    ContentChoice content_;
    bool dot_ = false;
};

} // namespace

std::unique_ptr<Command> graph_command() {
    return std::make_unique<GraphCommand>();
}

} // namespace galley
