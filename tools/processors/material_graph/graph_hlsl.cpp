#include "processors/material_graph/graph_hlsl.h"

#include <galley/core/text.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>
#include <unordered_map>

namespace galley {
namespace {

constexpr std::string_view word_letters = "abcdefghijklmnopqrstuvwxyz_0123456789";

/// Code that needs no parentheses to be an operand. If it is a vector, a swizzle may follow it.
struct Value {
    std::string code;
    PinType type = PinType::unknown;
};

/// The start of an identifier that recalls `name`, or else `fallback`.
std::string stem_of(std::string_view name, std::string_view fallback) {
    constexpr std::size_t longest = 40;
    std::string stem;
    for (const char c : ascii_lower(name.substr(0, longest))) {
        if (c != '_' && word_letters.find(c) != word_letters.npos) {
            stem += c;
        } else if (!stem.empty() && stem.back() != '_') {
            stem += '_';
        }
    }
    if (stem.ends_with('_')) stem.pop_back();
    if (stem.empty()) return std::string(fallback);
    return stem[0] <= '9' || stem.starts_with("gl_") || stem == "gl" ? concat(fallback, '_', stem)
                                                                     : stem;
}

/// The shortest literal that is read as `number`.
std::string literal(float number) {
    char digits[32];
    std::string text(digits, std::to_chars(digits, std::end(digits), number).ptr);
    return text.find_first_of(".e") == text.npos ? text + ".0" : text;
}

Value value_of(const Numbers& numbers) {
    std::string code = literal(numbers.values[0]);
    if (numbers.type == PinType::float1)
        return {std::signbit(numbers.values[0]) ? concat('(', code, ')') : code, numbers.type};
    for (std::size_t i = 1; i < static_cast<std::size_t>(numbers.type); ++i)
        code += concat(", ", literal(numbers.values[i]));
    return {concat(name_of(numbers.type), '(', code, ')'), numbers.type};
}

std::string widened(const Value& value, PinType type) {
    if (value.type == type || type == PinType::any) return value.code;
    return concat('(', name_of(type), ')', value.code);
}

Value swizzled(const Value& value, std::string_view mask) {
    if (mask.empty()) return value;
    const auto type = static_cast<PinType>(mask.size());
    if (value.type == PinType::float1)
        return {type == value.type ? value.code : concat('(', widened(value, type), ')'), type};
    return {concat(value.code, '.', mask), type};
}

/// Lines of HLSL, and the nodes that they come from.
struct Section {
    std::string text;
    std::uint32_t lines = 0;
    std::vector<std::pair<std::uint32_t, GraphShader::Origin>> origins;

    void add(std::string_view more) {
        text += more;
        lines += static_cast<std::uint32_t>(std::ranges::count(more, '\n'));
    }
    void add(std::string_view line, GraphShader::Origin origin) {
        add(line);
        origins.emplace_back(lines, origin);
    }
    void add(const Section& other) {
        for (const auto& [line, origin] : other.origins) origins.emplace_back(lines + line, origin);
        add(other.text);
    }
};

class Writer {
public:
    Writer(const MaterialGraph& graph, const CheckedGraph& checked)
        : graph_(graph), checked_(checked), values_(graph.nodes.size()) {}

    GraphShader run() && {
        name_declarations();
        for (const std::size_t node : checked_.live) values_[node] = value_of_node(node);

        Section all;
        all.add("// Written by Galley from a material graph. Edit the graph, not this.\n\n");
        all.add(flag_constants());
        all.add("#include \"engine:/shaders/surface.hlsli\"\n\n");
        all.add(resource_declarations());
        all.add(functions_);
        all.add("Surface evaluate_surface(SurfaceInput input) {\n");
        all.add(body_);
        all.add("    return surface;\n}\n\n#include \"engine:/shaders/surface_stages.hlsli\"\n");
        // Too many variants are blamed on the last flag, which should not be the engine's.
        for (const auto& [flag, identifier] : shader_.flags)
            all.add(concat("#pragma galley flags ", flag, '\n'), {switches_.at(flag), "flag"});
        shader_.text = std::move(all.text);
        shader_.origins = {all.origins.begin(), all.origins.end()};
        return std::move(shader_);
    }

private:
    void name_declarations() {
        for (const std::size_t index : checked_.live) {
            const MaterialNode& node = graph_.nodes[index];
            if (node.has(Property::flag) && switches_.emplace(node.text, index).second)
                shader_.flags[node.text] = concat("flag_", node.text);
            if (node.has(Property::texture)) {
                shader_.slots[node.text];
                if (std::holds_alternative<std::monostate>(node.inputs[0].source))
                    slots_with_rows_.insert(node.text);
            }
            if (node.has(Property::parameter)) {
                shader_.parameters[node.text];
                parameter_types_[node.text] = node.value.type;
            }
        }
        name_apart(shader_.parameters, "parameter", "_value");
        name_apart(shader_.slots, "slot", "");
    }

    /// No stem has a capital letter, so one marks the later ones of equal stems.
    static void name_apart(std::map<std::string, std::string>& names, std::string_view fallback,
                           std::string_view suffix) {
        std::unordered_map<std::string, std::size_t> uses;
        for (auto& [name, identifier] : names) {
            const std::string stem = stem_of(name, fallback);
            const std::size_t use = ++uses[stem];
            identifier = use == 1 ? concat(stem, suffix) : concat(stem, "_N", use, suffix);
        }
    }

    /// A flag is a macro, and one called NORMAL would break the engine's code if it stayed defined.
    [[nodiscard]] std::string flag_constants() const {
        std::string text;
        for (const auto& [flag, identifier] : shader_.flags) {
            text +=
                concat("#ifdef ", flag, "\n#undef ", flag, "\nstatic const bool ", identifier,
                       " = true;\n#else\nstatic const bool ", identifier, " = false;\n#endif\n\n");
        }
        return text;
    }

    [[nodiscard]] std::string resource_declarations() const {
        std::string text;
        if (!shader_.parameters.empty() || !slots_with_rows_.empty()) {
            text += "[[vk::binding(0, 1)]] cbuffer Material {\n";
            for (const std::string& name : slots_with_rows_)
                text += concat("    float4 ", shader_.slots.at(name), "_rows[2];\n");
            using enum PinType;
            for (const PinType type : {float4, float3, float2, float1}) { // for less padding
                for (const auto& [name, identifier] : shader_.parameters)
                    if (parameter_types_.at(name) == type)
                        text += concat("    ", name_of(type), ' ', identifier, ";\n");
            }
            text += "};\n\n";
        }
        std::size_t binding = 0;
        for (const auto& [name, slot] : shader_.slots) {
            text += concat("[[vk::binding(", ++binding, ", 1)]] Texture2D ", slot, "_texture;\n");
            text +=
                concat("[[vk::binding(", ++binding, ", 1)]] SamplerState ", slot, "_sampler;\n");
        }
        return binding == 0 ? text : text + '\n';
    }

    Value value_of_node(std::size_t index) {
        const MaterialNode& node = graph_.nodes[index];
        const PinType type = checked_.results[index];
        switch (node.type->rule) {
        case NodeRule::input: return {std::string(node.type->code), type};
        case NodeRule::constant: return value_of(node.value);
        case NodeRule::parameter: return {shader_.parameters[node.text], type};
        case NodeRule::swizzle: return variable(index, swizzled(given(node, 0), node.text).code);
        case NodeRule::append:
            return variable(index, concat(name_of(type), '(', given(node, 0).code, ", ",
                                          given(node, 1).code, ')'));
        case NodeRule::expression: return variable(index, call_of_expression(index));
        case NodeRule::surface: write_surface(index); return {};
        case NodeRule::formula: break;
        }
        if (node.type->code == "$value") return given(node, 0);
        if (!node.type->function.empty() && written_.insert(node.type).second)
            functions_.add(concat(node.type->function, '\n'));
        return variable(index, filled_in(index));
    }

    /// What feeds an input. It has no type if the input is optional and is given nothing.
    [[nodiscard]] Value given(const MaterialNode& node, std::size_t pin) const {
        const auto& source = node.inputs[pin].source;
        if (const auto* numbers = std::get_if<Numbers>(&source)) return value_of(*numbers);
        if (const auto* link = std::get_if<Wire>(&source)) {
            return swizzled(values_[link->node],
                            graph_.nodes[link->node].type->outputs[link->pin].mask);
        }
        const auto& fallback = node.type->inputs[pin].fallback;
        if (const auto* number = std::get_if<float>(&fallback))
            return value_of({{*number}, PinType::float1});
        if (std::holds_alternative<SlotCoordinates>(fallback))
            return {concat("slot_uv(input, ", shader_.slots.at(node.text), "_rows)"),
                    PinType::float2};
        const auto* name = std::get_if<std::string_view>(&fallback);
        if (!name) return {};
        const NodeType& input = *node_type_named(*name);
        return {std::string(input.code), input.result};
    }

    /// The code of the node's type with each `$word` and `@word` replaced.
    [[nodiscard]] std::string filled_in(std::size_t index) const {
        std::string_view rest = graph_.nodes[index].type->code;
        std::string code;
        for (std::size_t at = 0; (at = rest.find_first_of("$@")) != rest.npos;) {
            const std::size_t end =
                std::min(rest.find_first_not_of(word_letters, at + 1), rest.size());
            code += rest.substr(0, at);
            code += meaning_of(rest.substr(at + 1, end - at - 1), index, rest[at] == '$');
            rest.remove_prefix(end);
        }
        return code += rest;
    }

    [[nodiscard]] std::string meaning_of(std::string_view word, std::size_t index,
                                         bool widens) const {
        const MaterialNode& node = graph_.nodes[index];
        if (word == "flag") return shader_.flags.at(node.text);
        if (word == "texture" || word == "sampler")
            return concat(shader_.slots.at(node.text), '_', word);
        const auto pin = std::ranges::find(node.type->inputs, word, &InputPin::name);
        const Value value = given(node, static_cast<std::size_t>(pin - node.type->inputs.begin()));
        if (!widens) return value.code;
        return widened(value, pin->type == PinType::common ? checked_.common[index] : pin->type);
    }

    /// Operands are named by what they compute, so equal code means an equal value.
    Value variable(std::size_t index, const std::string& code) {
        const MaterialNode& node = graph_.nodes[index];
        const PinType type = checked_.results[index];
        const auto [known, is_new] = variables_.try_emplace(code);
        if (is_new) {
            known->second = concat(stem_of(node.id, node.type->name), '_', variables_.size());
            body_.add(concat("    ", name_of(type), ' ', known->second, " = ", code, "; // ",
                             node.type->name, '\n'),
                      {index});
        }
        return {known->second, type};
    }

    /// In a function of its own, the user's code sees no variable of another node.
    std::string call_of_expression(std::size_t index) {
        const MaterialNode& node = graph_.nodes[index];
        std::string parameters;
        std::string arguments;
        for (std::size_t pin = 0; pin < node.inputs.size(); ++pin) {
            const Value value = given(node, pin);
            if (value.type == PinType::unknown) continue;
            const std::string_view comma = arguments.empty() ? "" : ", ";
            parameters += concat(comma, name_of(value.type), ' ', node.type->inputs[pin].name);
            arguments += concat(comma, value.code);
        }
        const std::string_view type = name_of(node.value.type);
        const std::string rest = concat('(', parameters, ") { return (", node.text, "); }\n");
        const auto [known, is_new] = expressions_.try_emplace(concat(type, rest));
        if (is_new) {
            known->second = concat(stem_of(node.id, "the"), "_expression", expressions_.size());
            functions_.add(concat(type, ' ', known->second, rest), {index, "code"});
            functions_.add("\n");
        }
        return concat(known->second, '(', arguments, ')');
    }

    void write_surface(std::size_t index) {
        const MaterialNode& node = graph_.nodes[index];
        body_.add(
            concat(body_.lines == 0 ? "" : "\n", "    Surface surface = default_surface();\n"));
        for (std::size_t pin = 0; pin < node.inputs.size(); ++pin) {
            const Value value = given(node, pin);
            if (value.type == PinType::unknown) continue;
            const InputPin& field = node.type->inputs[pin];
            body_.add(concat("    surface.", field.name, " = ", widened(value, field.type), ";\n"),
                      {index, field.name});
        }
    }

    const MaterialGraph& graph_;
    const CheckedGraph& checked_;
    GraphShader shader_;
    std::vector<Value> values_;
    std::unordered_map<std::string, PinType> parameter_types_;
    std::unordered_map<std::string, std::string> variables_, expressions_; ///< names by code
    std::unordered_map<std::string, std::size_t> switches_; ///< the first node with each flag
    std::set<std::string> slots_with_rows_;
    std::set<const NodeType*> written_; ///< those whose function is in the text
    Section functions_, body_;
};

} // namespace

GraphShader write_hlsl(const MaterialGraph& graph, const CheckedGraph& checked) {
    return Writer(graph, checked).run();
}

Diagnostic at_its_node(Diagnostic diagnostic, const MaterialGraph& graph,
                       const GraphShader& shader) {
    if (!diagnostic.file.empty()) return diagnostic;
    GraphProblem problem = {.node = "",
                            .pin = "",
                            .message = std::move(diagnostic.message),
                            .help = std::move(diagnostic.help),
                            .severity = diagnostic.severity};
    if (const auto origin = shader.origins.find(diagnostic.position.line);
        origin != shader.origins.end()) {
        const MaterialNode& node = graph.nodes[origin->second.node];
        problem.node = node.id;
        problem.pin = origin->second.pin;
        problem.position = node.text.empty() ? node.position : node.text_position;
    }
    if (problem.help.find("#pragma") != problem.help.npos) // which a graph cannot say
        problem.help = "use fewer flags, or leave combinations out with the setting shader.exclude";
    Diagnostic mapped = to_diagnostic(problem);
    mapped.notes = std::move(diagnostic.notes);
    return mapped;
}

} // namespace galley
