#include "processors/material_graph/graph.h"

#include "documents/json.h"
#include "processors/material_graph/node_properties.h"

#include <galley/core/text.h>
#include <galley_internal/data/suggestion.h>

#include <algorithm>
#include <unordered_map>

namespace galley {
namespace {

using Names = std::vector<std::string_view>;

template <class Item>
Names names_of(std::span<const Item> items) {
    Names names;
    for (const Item& item : items) names.push_back(item.name);
    return names;
}

Names keys_of(const DataNode& object) {
    Names keys;
    for (const DataNode::Member& member : object.members()) keys.push_back(member.key);
    return keys;
}

/// The end of a message about `word`: the nearest of `names`, or else all of them.
std::string choices(std::string_view word, const Names& names) {
    constexpr std::size_t most_listed = 12;
    std::string text = suggestion(word, names);
    if (!text.empty() || names.size() > most_listed) return text;
    if (names.empty()) return "; there are none";
    for (const std::string_view name : names)
        text += concat(text.empty() ? "; expected " : name == names.back() ? " or " : ", ", name);
    return text;
}

Error unexpected(std::string_view wanted, const DataNode& found) {
    return {ErrorCode::invalid, concat("expected ", wanted, ", found ", name_of(found.kind())),
            found.position()};
}

class Reader {
public:
    MaterialGraph run(DataNode root) && {
        const DataNode nodes = root.remove("nodes").value_or(DataNode::object());
        (void)root.remove("version");
        (void)root.remove("$schema");
        graph_.material = std::move(root);
        read_declarations();
        if (!nodes.is_object())
            fail("", "", nodes.position(), unexpected("an object of nodes by their ids", nodes));

        graph_.nodes.reserve(nodes.members().size());
        for (const auto& [id, value, position] : nodes.members()) {
            indices_.emplace(id, graph_.nodes.size());
            read_type(graph_.nodes.emplace_back(id, position), value);
        }
        for (std::size_t i = 0; i < graph_.nodes.size(); ++i)
            if (graph_.nodes[i].type) read_node(graph_.nodes[i], nodes.members()[i].value);
        return std::move(graph_);
    }

private:
    void read_declarations() {
        const Names known = {"version",  "nodes", "state", "parameters",
                             "textures", "flags", "editor"};
        for (const auto& [key, value, position] : graph_.material.members()) {
            if (std::ranges::find(known, key) == known.end()) {
                fail("", "", position, concat("unknown key '", key, "'", choices(key, known)));
            } else if (!value.is_object()) {
                fail("", "", value.position(), unexpected("an object", value));
            }
        }
        (void)graph_.material.remove("editor");
        for (const char* table : {"parameters", "textures", "flags"})
            if (!graph_.material.find(table)) graph_.material.set(table, DataNode::object());

        for (const auto& [name, value, position] : graph_.material.find("parameters")->members()) {
            if (name.empty() || name.find_first_of(".[") != name.npos) {
                fail("", "", position,
                     concat("'", name,
                            "' cannot name a parameter: a name is not empty, and to a "
                            "material '.' and '[' mean parts of one"));
            }
            if (const Result<PinType> type = read_parameter_type(value); !type)
                fail("", "", value.position(),
                     concat("parameter '", name, "': ", type.error().message));
        }
        for (const auto& [name, value, position] : graph_.material.find("textures")->members()) {
            if (value.find("variable") || value.find("sampler"))
                fail("", "", position,
                     "a graph names the variable and the sampler of a slot itself");
        }
        for (const auto& [name, value, position] : graph_.material.find("flags")->members()) {
            if (const Result<void> valid = check_flag_name(name); !valid)
                fail("", "", position, valid.error());
            if (!value.as_boolean())
                fail("", "", value.position(), unexpected("true or false", value));
        }
    }

    void read_type(MaterialNode& node, const DataNode& value) {
        const DataNode* type = value.find("type");
        const std::string_view name = type ? type->as_string().value_or("") : "";
        node.type = node_type_named(name);
        node.is_broken = !node.type;
        if (node.id.empty()) fail("", "", node.position, "a node's id may not be empty");
        if (node.type) return node.inputs.resize(node.type->inputs.size());
        if (name.empty())
            return fail(node.id, "", node.position, R"(a node is an object with its "type")");
        fail(node.id, "", type->position(),
             concat("unknown type of node '", name, "'", choices(name, names_of(node_library()))));
    }

    void read_node(MaterialNode& node, const DataNode& object) {
        Names known = {"type", "position", "comment", "inputs"};
        for (const Property property : node.type->properties) known.push_back(name_of(property));
        bool has_stray_key = false;
        for (const auto& [key, value, position] : object.members()) {
            if (std::ranges::find(known, key) != known.end()) continue;
            has_stray_key = true;
            const bool is_input = std::ranges::find(node.type->inputs, key, &InputPin::name) !=
                                  node.type->inputs.end();
            fail(node.id, "", position,
                 concat("unknown key '", key, "'",
                        is_input ? "; an input belongs in \"inputs\"" : choices(key, known)));
        }
        // A stray key may be a property or the inputs, misspelled.
        node.is_broken = has_stray_key;
        for (const Property property : node.type->properties) {
            const DataNode* value = object.find(name_of(property));
            if (value) {
                if (const Result<void> read = read_property(node, property, *value); !read) {
                    node.is_broken = true;
                    fail(node.id, name_of(property), value->position(), read.error());
                }
            } else if (!has_stray_key) {
                node.is_broken = true;
                fail(node.id, name_of(property), node.position, "this key is missing");
            }
        }
        if (const DataNode* place = object.find("position")) read_place(node, *place);
        if (const DataNode* inputs = object.find("inputs")) read_inputs(node, *inputs);
    }

    void read_place(MaterialNode& node, const DataNode& value) {
        const Result<Numbers> place = read_numbers(value);
        if (!place || place->type != PinType::float2)
            return fail(node.id, "", value.position(), "a position is two numbers");
        node.place = {place->values[0], place->values[1]};
    }

    Result<void> read_property(MaterialNode& node, Property property, const DataNode& value) {
        if (property == Property::value) {
            GALLEY_LET(node.value, read_numbers(value));
            return {};
        }
        const std::optional<std::string_view> text = value.as_string();
        if (!text) return unexpected("a string", value);
        if (property == Property::result) {
            GALLEY_LET(node.value.type, read_fixed_type(*text));
            return {};
        }
        node.text_position = value.position();
        GALLEY_LET(node.text, property == Property::mask   ? read_mask(*text)
                              : property == Property::code ? read_expression(*text)
                                                           : declared_name(property, *text));
        if (property == Property::parameter) { // a bad default has its own problem, and no type
            const DataNode& declaration = *graph_.material.find("parameters")->find(*text);
            if (const Result<PinType> type = read_parameter_type(declaration))
                node.value.type = *type;
        }
        return {};
    }

    [[nodiscard]] Result<std::string> declared_name(Property property,
                                                    std::string_view name) const {
        const std::string table = concat(name_of(property), 's');
        const DataNode& declared = *graph_.material.find(table);
        if (declared.find(name)) return std::string(name);
        const std::string nearest = may_suggest() ? suggestion(name, keys_of(declared)) : "";
        return Error{ErrorCode::invalid,
                     concat("unknown ", name_of(property), " '", name, "'",
                            nearest.empty() ? concat("; declare it in the graph's \"", table, '"')
                                            : nearest)};
    }

    void read_inputs(MaterialNode& node, const DataNode& inputs) {
        if (!inputs.is_object()) {
            node.is_broken = true;
            return fail(node.id, "", inputs.position(), unexpected("an object of inputs", inputs));
        }
        const std::span<const InputPin> pins = node.type->inputs;
        for (const auto& [name, value, position] : inputs.members()) {
            const auto pin = std::ranges::find(pins, name, &InputPin::name);
            if (pin == pins.end()) {
                node.is_broken = true;
                fail(node.id, name, position,
                     concat("'", node.type->name, "' has no such input",
                            choices(name, names_of(pins))));
                continue;
            }
            GraphInput& input = node.inputs[static_cast<std::size_t>(pin - pins.begin())];
            input.position = value.position();
            if (const Result<void> read = read_input(input, value); !read) {
                input.source = GraphInput::Broken();
                fail(node.id, name, value.position(), read.error());
            }
        }
    }

    Result<void> read_input(GraphInput& input, const DataNode& value) const {
        if (value.is_null()) return {};
        const std::optional<std::string_view> text = value.as_string();
        const bool is_color = text && text->starts_with('#') && !indices_.contains(*text) &&
                              text->find('.') == text->npos;
        if (value.is_array() || value.as_number() || is_color) {
            GALLEY_LET(input.source, read_numbers(value));
            return {};
        }
        if (!text) return unexpected(R"(numbers, or a link such as "node" or "node.pin")", value);

        // An id may have dots of its own, as Blender's "Mix.001" has.
        const std::size_t dot = indices_.contains(*text) ? text->npos : text->rfind('.');
        const std::string_view id = text->substr(0, dot);
        const auto found = indices_.find(id);
        if (found == indices_.end()) return unknown_node(id);
        const NodeType* type = graph_.nodes[found->second].type;
        if (!type) {
            input.source = GraphInput::Broken();
            return {};
        }
        const std::span<const OutputPin> pins = type->outputs;
        const std::string_view name = dot == text->npos ? "" : text->substr(dot + 1);
        const auto pin =
            dot == text->npos ? pins.begin() : std::ranges::find(pins, name, &OutputPin::name);
        if (pin == pins.end()) {
            return Error{
                ErrorCode::invalid,
                concat("'", id, "' has no output",
                       pins.empty() ? "" : concat(" '", name, "'", choices(name, names_of(pins))))};
        }
        input.source = Wire{found->second, static_cast<std::size_t>(pin - pins.begin())};
        return {};
    }

    [[nodiscard]] Error unknown_node(std::string_view id) const {
        Names ids;
        if (may_suggest())
            for (const MaterialNode& node : graph_.nodes) ids.push_back(node.id);
        return {ErrorCode::invalid, concat("unknown node '", id, "'", suggestion(id, ids))};
    }

    /// A suggestion looks at every name, so making one for every problem would be quadratic.
    [[nodiscard]] bool may_suggest() const { return graph_.problems.size() < 20; }

    void fail(std::string_view node, std::string_view pin, Position position, std::string message) {
        graph_.problems.push_back(
            {std::string(node), std::string(pin), position, std::move(message)});
    }

    void fail(std::string_view node, std::string_view pin, Position position, const Error& error) {
        fail(node, pin, position, error.message);
    }

    MaterialGraph graph_;
    std::unordered_map<std::string_view, std::size_t> indices_; ///< of the nodes, by id
};

} // namespace

Diagnostic to_diagnostic(const GraphProblem& problem) {
    std::string place;
    if (!problem.node.empty()) {
        place = concat("node '", problem.node, "'",
                       problem.pin.empty() ? "" : concat(", pin '", problem.pin, "'"), ": ");
    }
    return {.severity = problem.severity,
            .file = "",
            .position = problem.position,
            .message = place + problem.message,
            .help = problem.help};
}

bool MaterialNode::has(Property property) const {
    return type && std::ranges::find(type->properties, property) != type->properties.end();
}

Result<MaterialGraph> read_graph(Bytes source, std::uint32_t max_nesting) {
    GALLEY_LET(DataNode root, read_json(source, {max_nesting}));
    if (!root.is_object()) return unexpected("an object", root);
    const DataNode* version = root.find("version");
    if (!version) {
        return Error{ErrorCode::invalid,
                     concat("the graph has no version\nstart it with \"version\": ", graph_version),
                     root.position()};
    }
    const std::optional<double> number = version->as_number();
    if (!number) return unexpected("a number", *version);
    if (*number != graph_version) {
        return Error{ErrorCode::unsupported,
                     concat("the graph is of version ", *number, ", and this build reads version ",
                            graph_version),
                     version->position()};
    }
    return Reader().run(std::move(root));
}

} // namespace galley
