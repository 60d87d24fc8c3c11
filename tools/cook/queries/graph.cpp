#include "cook/queries/graph.h"

#include "cook/inquiry.h"
#include "documents/unicode.h"

#include <galley/core/text.h>
#include <galley_internal/formats/catalog_view.h>

#include <algorithm>

namespace galley {
namespace {

Need need_for(EdgeKind kind) {
    if (kind == EdgeKind::hard) return Need::hard;
    return kind == EdgeKind::soft ? Need::soft : Need::client_only;
}

class GraphBuilder {
public:
    explicit GraphBuilder(const History& history) : history_(history) {}

    Graph build() && {
        for (const LastRun& run : history_.receipts().all()) {
            add_run(run);
            add_look_ups(run);
        }
        for (const Source& source : history_.plan().sources()) {
            if (source.is_asset() && source.problem != nullptr) add_uncooked(source.file->uri);
        }
        for (std::size_t i = 0; i < history_.catalog().size(); ++i) add_references(i);
        return std::move(graph_);
    }

private:
    void add_run(const LastRun& run) {
        const std::string& from = run.receipt.address;
        const bool failed = run.receipt.outcome == Outcome::failed;
        graph_.nodes[from] = {std::string(run.source()),
                              failed ? NodeState::failed : NodeState::ok};
        for (const Input& input : run.receipt.derivation.inputs) {
            if (input.question == Question::read) {
                graph_.edges.insert({from, add_file(run.uri_of(input.subject))});
            } else if (input.question == Question::require) {
                const std::string name = run.uri_of(input.subject);
                GraphEdge edge =
                    is_address(name)
                        ? edge_to_address(fragment_address(name, input.detail), from, Need::output)
                        : edge_to({name, input.detail}, from, Need::output);
                // It did without that fragment, which nobody should go looking for.
                if (!failed && is_miss(input.answer)) edge.fragment.clear();
                graph_.edges.insert(std::move(edge));
            } else if (input.question == Question::refer && !failed && !is_address(input.subject)) {
                // The catalog has only the address, and a person will ask by the missing file.
                const std::string uri = run.uri_of(input.subject);
                if (input.answer != unanswerable && history_.plan().tree().find(uri) == nullptr &&
                    !history_.at_address(input.answer)) {
                    add_uncooked(uri);
                }
            }
        }
    }

    void add_look_ups(const LastRun& run) {
        std::set<std::string> used = {std::string(run.source())};
        std::vector<std::string> paths;
        for (const auto& [question, subject, detail, answer] : run.receipt.derivation.inputs) {
            if (question == Question::find) {
                paths.emplace_back(answer == no_such_thing ? subject : found_path(answer));
            } else if (question == Question::list) {
                std::ranges::move(listed_paths(answer), std::back_inserter(paths));
            } else if (question == Question::read || question == Question::require ||
                       (question == Question::refer && run.receipt.outcome != Outcome::failed)) {
                used.insert(run.uri_of(subject));
            }
        }
        for (const std::string& path : paths) {
            if (const std::string uri = run.uri_of(path); !used.contains(uri) && !is_address(uri))
                graph_.edges.insert({run.receipt.address, add_file(uri), Need::look_up});
        }
    }

    /// From the catalog and not the receipts, since only it has those that `depends` adds.
    void add_references(std::size_t index) {
        const CatalogEntry entry = history_.catalog().entry(index);
        const std::optional<Named> own = history_.at_address(entry.stored_as);
        const LastRun* run =
            own ? history_.receipts().maker_of(own->source, own->fragment).run : nullptr;
        if (run == nullptr) return; // a cook that is under way has removed it
        const std::string& from = run->receipt.address;
        for (const CatalogEdge& reference : history_.catalog().edges(index)) {
            GraphEdge edge = edge_to_address(reference.address, from, need_for(reference.kind));
            if (edge.to != from) graph_.edges.insert(std::move(edge));
        }
    }

    GraphEdge edge_to_address(std::string_view address, const std::string& from, Need need) {
        if (const std::optional<Named> target = history_.at_address(address))
            return edge_to(*target, from, need);
        GraphEdge edge = {from, std::string(address.substr(0, address.find('#'))), need};
        edge.fragment = address.substr(std::min(address.size(), edge.to.size() + 1));
        graph_.nodes.try_emplace(edge.to, GraphNode{.state = NodeState::missing});
        return edge;
    }

    GraphEdge edge_to(const Named& target, const std::string& from, Need need) {
        const Made made = history_.receipts().maker_of(target.source, target.fragment);
        if (made.run == nullptr) return {from, add_uncooked(target.source), need, target.fragment};
        return {from, made.run->receipt.address, need, std::string(made.fragment)};
    }

    // These give the node's name.
    std::string add_file(const std::string& uri) {
        const bool exists = history_.plan().tree().find(uri) != nullptr;
        graph_.nodes.try_emplace(uri, GraphNode{uri, exists ? NodeState::ok : NodeState::missing});
        return uri;
    }

    std::string add_uncooked(const std::string& uri) {
        if (!ContentUri::parse(uri)) return add_file(uri); // a path that leads out of its mount
        std::string address = history_.plan().address_of(uri);
        const bool failed = history_.problem_of(uri) != nullptr;
        graph_.nodes.try_emplace(address,
                                 GraphNode{uri, failed ? NodeState::failed : NodeState::missing});
        return address;
    }

    const History& history_;
    Graph graph_;
};

/// That of the action which made `address`: it keeps a role, but no other fragment.
std::string node_of(std::string_view address) {
    const std::size_t mark = address.find('#');
    if (mark != address.npos && address.substr(mark + 1).starts_with(role_prefix))
        return std::string(address.substr(0, address.find('/', mark + 1 + role_prefix.size())));
    return std::string(address.substr(0, mark));
}

/// The nodes whose name or source is `name`, or lies in the folder of that name.
std::set<std::string> nodes_at(const Graph& graph, const std::string& name) {
    const std::string folder = concat(name, name.ends_with('/') ? "" : "/");
    const auto is_meant = [&](std::string_view other) {
        return other == name || other.starts_with(folder);
    };
    std::set<std::string> found;
    for (const auto& [node, facts] : graph.nodes) {
        if (is_meant(node) || is_meant(facts.source)) found.insert(node);
    }
    return found;
}

/// The names of the nodes that a person means by `name`.
Result<std::set<std::string>> nodes_named(const History& history, const Graph& graph,
                                          const std::string& name) {
    Result<Named> named = history.find(name);
    std::set<std::string> found;
    if (!named) { // a folder, or what is missing and was looked for
        found = nodes_at(graph, name);
        if (found.empty()) return named.error();
        return found;
    }
    GALLEY_LET(const Made made, history.maker_of(*named));
    if (!named->fragment.empty() && made.run != nullptr) return std::set{made.run->receipt.address};
    for (const auto& [node, facts] : graph.nodes) {
        if (facts.source == named->source) found.insert(node);
    }
    if (found.empty()) return Error{ErrorCode::not_found, concat("no cook has used ", name)};
    return found;
}

using EdgeEnd = std::string GraphEdge::*;

/// The edges that lead away from `starts`, going from their end `near` to their end `far`.
std::vector<GraphEdge> walk(const Graph& graph, const std::set<std::string>& starts, EdgeEnd near,
                            EdgeEnd far) {
    std::multimap<std::string_view, const GraphEdge*> leaving;
    for (const GraphEdge& edge : graph.edges) leaving.emplace(edge.*near, &edge);

    std::vector<GraphEdge> walked;
    std::vector<std::string_view> queue(starts.begin(), starts.end());
    std::set<std::string_view> seen(starts.begin(), starts.end());
    for (std::size_t i = 0; i < queue.size(); ++i) {
        const auto [first, last] = leaving.equal_range(queue[i]);
        for (const auto& [node, edge] : std::ranges::subrange(first, last)) {
            walked.push_back(*edge);
            if (seen.insert(edge->*far).second) queue.emplace_back(edge->*far);
        }
    }
    return walked;
}

Neighbourhood neighbourhood_in(const Graph& whole, std::set<std::string> starts) {
    Neighbourhood around = {.subjects = starts,
                            .dependencies = walk(whole, starts, &GraphEdge::from, &GraphEdge::to),
                            .dependants = walk(whole, starts, &GraphEdge::to, &GraphEdge::from)};
    Graph& part = around.graph;
    part.edges.insert(around.dependencies.begin(), around.dependencies.end());
    part.edges.insert(around.dependants.begin(), around.dependants.end());
    for (const GraphEdge& edge : part.edges) starts.insert({edge.from, edge.to});
    for (const std::string& name : starts) part.nodes.insert(*whole.nodes.find(name));
    return around;
}

} // namespace

Graph whole_graph(const History& history) {
    return GraphBuilder(history).build();
}

Result<Neighbourhood> neighbourhood_of(const History& history, std::span<const std::string> names) {
    const Graph whole = whole_graph(history);
    std::set<std::string> starts;
    for (const std::string& name : names) {
        GALLEY_LET(std::set<std::string> nodes, nodes_named(history, whole, to_nfc(name)));
        starts.merge(nodes);
    }
    return neighbourhood_in(whole, std::move(starts));
}

Graph whole_graph(const CookedContent& content) {
    const CatalogView& catalog = content.catalog();
    Graph graph;
    for (std::size_t i = 0; i < catalog.size(); ++i) {
        const CatalogEntry entry = catalog.entry(i);
        const std::string from = node_of(entry.stored_as);
        graph.nodes[from] = {std::string(entry.source)};
        for (const CatalogEdge& edge : catalog.edges(i)) {
            const std::optional<std::size_t> target = catalog.find(edge.address);
            const std::string_view address =
                target ? catalog.entry(*target).stored_as : edge.address;
            const std::string to = node_of(address);
            if (to == from) continue;
            graph.nodes.try_emplace(to, GraphNode{.state = NodeState::missing});
            graph.edges.insert(
                {from, to, need_for(edge.kind),
                 std::string(address.substr(std::min(address.size(), to.size() + 1)))});
        }
    }
    return graph;
}

Result<Neighbourhood> neighbourhood_of(const CookedContent& content,
                                       std::span<const std::string> names) {
    const Graph whole = whole_graph(content);
    std::set<std::string> starts;
    for (const std::string& name : names) {
        std::set<std::string> nodes = nodes_at(whole, to_nfc(name));
        if (nodes.empty()) {
            GALLEY_LET(const std::size_t index, content.find(name));
            nodes.insert(node_of(content.catalog().entry(index).stored_as));
        }
        starts.merge(nodes);
    }
    return neighbourhood_in(whole, std::move(starts));
}

bool is_file_node(std::string_view name) {
    return !is_address(name);
}

std::string_view name_of(NodeState state) {
    constexpr std::string_view names[] = {"ok", "failed", "missing"};
    return names[static_cast<std::size_t>(state)];
}

std::string_view name_of(Need need) {
    constexpr std::string_view names[] = {"reads", "looks_for", "requires",
                                          "hard",  "soft",      "client_only"};
    return names[static_cast<std::size_t>(need)];
}

} // namespace galley
