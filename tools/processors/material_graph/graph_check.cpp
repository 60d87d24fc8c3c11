#include "processors/material_graph/graph_check.h"

#include <galley/core/text.h>

#include <algorithm>
#include <unordered_set>

namespace galley {
namespace {

constexpr std::string_view components = "xyzw";

std::size_t width_of(PinType type) {
    return static_cast<std::size_t>(type);
}

/// Whether a value of `type` has every component that `mask` names.
bool has_components(PinType type, std::string_view mask) {
    return mask.find_first_not_of(components.substr(0, width_of(type))) == mask.npos;
}

class Checker {
public:
    explicit Checker(const MaterialGraph& graph)
        : graph_(graph), states_(graph.nodes.size(), State::unseen), depths_(graph.nodes.size()) {
        checked_.results.resize(graph.nodes.size());
        checked_.common.resize(graph.nodes.size());
        checked_.problems = graph.problems;
    }

    CheckedGraph run() && {
        if (const std::optional<std::size_t> surface = find_surface()) walk(*surface, true);
        for (std::size_t node = 0; node < graph_.nodes.size(); ++node) walk(node, false);
        if (checked_.is_sound()) {
            warn_of_unused("parameters", Property::parameter);
            warn_of_unused("textures", Property::texture);
            warn_of_unused("flags", Property::flag);
        }
        std::ranges::stable_sort(checked_.problems, {}, [](const GraphProblem& problem) {
            return std::pair(problem.position.line, problem.position.column);
        });
        return std::move(checked_);
    }

private:
    enum class State : std::uint8_t { unseen, on_path, done };

    struct Visit {
        std::size_t node = 0;
        std::size_t next_input = 0;
    };

    std::optional<std::size_t> find_surface() {
        std::optional<std::size_t> found;
        for (std::size_t i = 0; i < graph_.nodes.size(); ++i) {
            const MaterialNode& node = graph_.nodes[i];
            if (!node.type || node.type->rule != NodeRule::surface) continue;
            if (found) {
                checked_.problems.push_back({node.id, "", node.position,
                                             concat("a graph has one surface, and '",
                                                    graph_.nodes[*found].id, "' is one already")});
            } else {
                found = i;
            }
        }
        // A node of an unknown type may be the surface, misspelled; so may what could not be read.
        const bool is_unread = graph_.nodes.empty() && !graph_.problems.empty();
        if (!found && !is_unread && std::ranges::all_of(graph_.nodes, &MaterialNode::type)) {
            checked_.problems.push_back({"", "", graph_.material.position(),
                                         "the graph has no output",
                                         R"(add a node such as "out": {"type": "surface"})"});
        }
        return found;
    }

    /// Types `root` and all that feeds it, depth first.
    void walk(std::size_t root, bool is_live) {
        if (states_[root] != State::unseen) return;
        enter(root);
        while (!path_.empty()) {
            const auto [index, pin] = path_.back();
            const MaterialNode& node = graph_.nodes[index];
            if (pin == node.inputs.size()) {
                if (!node.is_broken) infer(index, is_live);
                if (is_live) checked_.live.push_back(index);
                states_[index] = State::done;
                path_.pop_back();
                continue;
            }
            ++path_.back().next_input;
            const Wire* link = std::get_if<Wire>(&node.inputs[pin].source);
            if (!link) continue;
            if (states_[link->node] == State::unseen) {
                enter(link->node);
            } else if (states_[link->node] == State::on_path) {
                fail(node, pin, concat("the graph has a cycle: ", chain_from(link->node)),
                     "remove one of these links");
            }
        }
    }

    void enter(std::size_t node) {
        states_[node] = State::on_path;
        depths_[node] = path_.size();
        path_.push_back({node});
    }

    /// The cycle that `start` closes, in the direction in which values flow.
    [[nodiscard]] std::string chain_from(std::size_t start) const {
        constexpr std::size_t most_shown = 24;
        const std::size_t length = path_.size() - depths_[start];
        std::string chain = graph_.nodes[start].id;
        for (std::size_t i = 1; i <= std::min(length - 1, most_shown); ++i)
            chain += concat(" -> ", graph_.nodes[path_[path_.size() - i].node].id);
        if (length - 1 > most_shown) chain += concat(" -> (", length - 1 - most_shown, " more)");
        return concat(chain, " -> ", graph_.nodes[start].id);
    }

    void infer(std::size_t index, bool is_live) {
        const MaterialNode& node = graph_.nodes[index];
        std::vector<PinType> given;
        PinType common = PinType::float1;
        std::size_t widened_by = 0;
        bool is_whole = true;
        for (std::size_t pin = 0; pin < node.inputs.size(); ++pin) {
            const PinType wanted = node.type->inputs[pin].type;
            PinType type = given_type(node, pin, is_live);
            if (type > PinType::float1 && wanted == PinType::common) {
                if (common == PinType::float1) {
                    common = type;
                    widened_by = pin;
                } else if (type != common) {
                    type = disagree(node, pin, type, widened_by, common);
                }
            } else if (type > PinType::float1 && wanted != PinType::any && type != wanted) {
                type = mismatch(node, pin, type);
            }
            is_whole = is_whole && type != PinType::unknown;
            given.push_back(type);
        }
        if (!is_whole) return;
        checked_.common[index] = common;
        checked_.results[index] = result_of(node, given, common);
    }

    /// A fallback counts as a scalar, since it fits its pin by design.
    PinType given_type(const MaterialNode& node, std::size_t pin, bool is_live) {
        const auto& source = node.inputs[pin].source;
        if (const auto* numbers = std::get_if<Numbers>(&source)) return numbers->type;
        if (const auto* link = std::get_if<Wire>(&source)) {
            const PinType whole = checked_.results[link->node];
            const std::string_view mask = output_of(*link).mask;
            if (whole == PinType::unknown || mask.empty()) return whole;
            if (has_components(whole, mask)) return static_cast<PinType>(mask.size());
            return fail(node, pin,
                        concat("'", graph_.nodes[link->node].id, "' is given a ", name_of(whole),
                               ", which has no ", mask));
        }
        if (std::holds_alternative<GraphInput::Broken>(source)) return PinType::unknown;
        if (!std::holds_alternative<NoFallback>(node.type->inputs[pin].fallback))
            return PinType::float1;
        if (!is_live) return PinType::unknown;
        return fail(node, pin, "nothing is connected", R"(give it a link or a value in "inputs")");
    }

    PinType result_of(const MaterialNode& node, std::span<const PinType> given, PinType common) {
        switch (node.type->rule) {
        case NodeRule::constant:
        case NodeRule::parameter:
        case NodeRule::expression: return node.value.type;
        case NodeRule::swizzle:
            if (has_components(given[0], node.text)) return static_cast<PinType>(node.text.size());
            checked_.problems.push_back({node.id, "mask", node.text_position,
                                         concat("it is given ", described(node, 0, given[0]),
                                                ", which lacks one of these components")});
            return PinType::unknown;
        case NodeRule::append: {
            const std::size_t width = width_of(given[0]) + width_of(given[1]);
            if (width <= components.size()) return static_cast<PinType>(width);
            return fail(node, 1,
                        concat("a ", name_of(given[0]), " and a ", name_of(given[1]), " make ",
                               width, " components, and a vector has at most 4"));
        }
        default: return node.type->result == PinType::common ? common : node.type->result;
        }
    }

    PinType mismatch(const MaterialNode& node, std::size_t pin, PinType given) {
        const PinType wanted = node.type->inputs[pin].type;
        return fail(node, pin,
                    concat("mismatched pins: it takes a ", name_of(wanted), " and is given ",
                           described(node, pin, given)),
                    advice(node.inputs[pin], given, wanted));
    }

    PinType disagree(const MaterialNode& node, std::size_t pin, PinType given, std::size_t other,
                     PinType others) {
        return fail(node, pin,
                    concat("mismatched pins: it is given ", described(node, pin, given),
                           ", and pin '", node.type->inputs[other].name, "' ",
                           described(node, other, others)),
                    given > others ? advice(node.inputs[pin], given, others)
                                   : advice(node.inputs[other], others, given));
    }

    /// "a float4 by 'wood.rgba'".
    [[nodiscard]] std::string described(const MaterialNode& node, std::size_t pin,
                                        PinType type) const {
        const Wire* link = std::get_if<Wire>(&node.inputs[pin].source);
        if (!link) return concat("a ", name_of(type));
        return concat("a ", name_of(type), " by '", graph_.nodes[link->node].id, '.',
                      output_of(*link).name, "'");
    }

    /// How to make a `wanted` of `input`.
    [[nodiscard]] std::string advice(const GraphInput& input, PinType given, PinType wanted) const {
        const Wire* link = std::get_if<Wire>(&input.source);
        if (!link) return concat("write ", counted(width_of(wanted), "number"));
        if (given < wanted) return "put an 'append' node between them";
        const MaterialNode& source = graph_.nodes[link->node];
        const std::string_view mask = components.substr(0, width_of(wanted));
        const auto fitting = std::ranges::find(source.type->outputs, mask, &OutputPin::mask);
        if (fitting != source.type->outputs.end())
            return concat("link to \"", source.id, '.', fitting->name, '"');
        return concat("put a 'swizzle' node with the mask \"", mask, "\" after '", source.id, "'");
    }

    [[nodiscard]] const OutputPin& output_of(const Wire& link) const {
        return graph_.nodes[link.node].type->outputs[link.pin];
    }

    PinType fail(const MaterialNode& node, std::size_t pin, std::string message,
                 std::string help = {}) {
        const Position written = node.inputs[pin].position;
        checked_.problems.push_back({node.id, std::string(node.type->inputs[pin].name),
                                     written.line != 0 ? written : node.position,
                                     std::move(message), std::move(help)});
        return PinType::unknown;
    }

    void warn_of_unused(std::string_view table, Property property) {
        std::unordered_set<std::string_view> used;
        for (const std::size_t node : checked_.live)
            if (graph_.nodes[node].has(property)) used.insert(graph_.nodes[node].text);
        for (const auto& [name, value, position] : graph_.material.find(table)->members()) {
            if (used.contains(name)) continue;
            checked_.problems.push_back(
                {"", "", position,
                 concat("the ", name_of(property), " '", name,
                        "' does not reach the surface, so the material does not have it"),
                 "connect a node that uses it, or remove it", Severity::warning});
        }
    }

    const MaterialGraph& graph_;
    CheckedGraph checked_;
    std::vector<State> states_;
    std::vector<std::size_t> depths_; ///< where each node that is on the path lies in it
    std::vector<Visit> path_;
};

} // namespace

bool CheckedGraph::is_sound() const {
    return std::ranges::find(problems, Severity::error, &GraphProblem::severity) == problems.end();
}

CheckedGraph check_graph(const MaterialGraph& graph) {
    return Checker(graph).run();
}

} // namespace galley
