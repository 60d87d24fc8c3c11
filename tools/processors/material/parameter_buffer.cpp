#include "processors/material/parameter_buffer.h"

#include "processors/texture/images/srgb.h"

#include <galley/core/text.h>
#include <galley/data/type.h>
#include <galley_internal/data/suggestion.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

namespace galley {
namespace {

std::string range_text(const ParameterLayout& parameter) {
    const auto number = [](float value) { return *to_node(value).as_number(); };
    if (std::isinf(parameter.max)) return concat("at least ", number(parameter.min));
    if (std::isinf(parameter.min)) return concat("at most ", number(parameter.max));
    return concat("from ", number(parameter.min), " to ", number(parameter.max));
}

/// The four bytes of one component, if `node` is of its type.
std::optional<std::uint32_t> bits_of(const DataNode& node, ParameterType type) {
    const std::optional<std::int64_t> integer = node.as_integer();
    switch (type) {
    case ParameterType::float32: {
        const std::optional<double> number = node.as_number();
        if (!number || !(std::abs(*number) <= double{std::numeric_limits<float>::max()})) break;
        return std::bit_cast<std::uint32_t>(static_cast<float>(*number));
    }
    case ParameterType::int32:
        if (!integer || !std::in_range<std::int32_t>(*integer)) break;
        return static_cast<std::uint32_t>(*integer);
    case ParameterType::uint32: // which is also how a shader's `bool` is reflected
        if (integer && std::in_range<std::uint32_t>(*integer))
            return static_cast<std::uint32_t>(*integer);
        [[fallthrough]];
    case ParameterType::boolean:
        if (node.as_boolean()) return *node.as_boolean() ? 1U : 0U;
    }
    return std::nullopt;
}

float value_of(std::uint32_t bits, ParameterType type) {
    if (type == ParameterType::float32) return std::bit_cast<float>(bits);
    if (type == ParameterType::int32) return static_cast<float>(static_cast<std::int32_t>(bits));
    return static_cast<float>(bits);
}

std::string found_text(const DataNode& node) {
    if (node.is_array()) return concat("a list of ", node.items().size());
    if (node.as_integer()) return concat(*node.as_integer());
    if (node.as_number()) return concat(*node.as_number());
    if (node.as_string()) return concat('\'', *node.as_string(), '\'');
    return node.is_object() ? "a table" : std::string(name_of(node.kind()));
}

Error wrong_type(const ParameterLayout& parameter, const DataNode& node) {
    constexpr std::string_view singles[] = {"a finite number", "a whole number of 32 bits",
                                            "a whole number from 0 to 4294967295", "true or false"};
    std::string wanted(singles[static_cast<std::size_t>(parameter.type)]);
    if (parameter.components > 1)
        wanted = concat("a list of ", parameter.components, ", each ", wanted);
    if (parameter.type == ParameterType::float32 && parameter.components > 2)
        wanted += parameter.components == 3 ? ", or '#rrggbb'" : ", or '#rrggbb' or '#rrggbbaa'";
    return {ErrorCode::invalid,
            concat("the parameter '", parameter.name, "' is ",
                   parameter.type == ParameterType::int32 ? "an " : "a ", type_text(parameter),
                   ": it takes ", wanted, ", not ", found_text(node)),
            node.position()};
}

Result<void> assign_vector(const ParameterLayout& parameter, const DataNode& node, Buffer& buffer) {
    const bool is_float = parameter.type == ParameterType::float32;
    std::vector<DataNode> components(node.items().begin(), node.items().end());
    if (parameter.components == 1) components.assign(1, node);
    if (is_float && node.as_string())
        components = components_of_color(*node.as_string(), node.position());
    const bool is_color = parameter.is_color || node.as_string();
    if (is_color && components.size() == 3 && parameter.components == 4)
        components.emplace_back(1).set_position(node.position());
    if (components.size() != parameter.components) return wrong_type(parameter, node);

    for (std::size_t i = 0; i < components.size(); ++i) {
        const std::optional<std::uint32_t> bits = bits_of(components[i], parameter.type);
        if (!bits) return wrong_type(parameter, components[i]);
        const float value = value_of(*bits, parameter.type);
        if (value < parameter.min || value > parameter.max) {
            return Error{ErrorCode::invalid,
                         concat("the parameter '", parameter.name, "' must be ",
                                range_text(parameter), ", not ", found_text(components[i])),
                         components[i].position()};
        }
        put(buffer, parameter.offset + i * sizeof(*bits), *bits);
    }
    return {};
}

Error unknown_parameter(const MaterialView& material, std::string_view name, Position position) {
    std::vector<std::string_view> known;
    for (std::size_t i = 0; i < material.parameter_count(); ++i) {
        // Of the parts of an array or a structure, suggest as much as was written.
        const std::string_view whole = material.parameter(i).name;
        const bool is_part = name.find_first_of("[.") != name.npos;
        const std::string_view shown = is_part ? whole : whole.substr(0, whole.find_first_of("[."));
        if (known.empty() || known.back() != shown) known.push_back(shown);
    }
    Error error = unknown_name("parameter", name, known, position);
    if (material.find_slot(name))
        error.message = concat('\'', name, "' is a texture slot, which belongs under [textures]");
    return error;
}

/// `parts` are the parameters of `material` among which those below `name` are.
Result<void> assign_parts(const MaterialView& material, std::span<const ParameterLayout> parts,
                          const DataNode::Member& entry, Buffer& buffer) {
    const auto& [name, node, position] = entry;
    const auto is_below = [&](const ParameterLayout& part) { return is_part_of(part.name, name); };
    const auto first = std::ranges::find_if(parts, is_below);
    parts = std::span(first, std::find_if_not(first, parts.end(), is_below));
    if (parts.empty()) return unknown_parameter(material, name, position);
    if (parts[0].name == name) return assign_vector(parts[0], node, buffer);

    const bool is_array = parts[0].name[name.size()] == '[';
    std::size_t last = 0;
    const std::string_view rest = parts.back().name.substr(name.size() + 1);
    std::from_chars(rest.data(), rest.data() + rest.size(), last);
    if (is_array ? node.items().size() != last + 1 : !node.is_object()) {
        return Error{ErrorCode::invalid,
                     concat("the parameter '", name, "' takes ",
                            is_array ? concat("a list of ", last + 1) : "a table of its members",
                            ", not ", found_text(node)),
                     node.position()};
    }
    for (std::size_t i = 0; i < node.items().size(); ++i) {
        const DataNode& item = node.items()[i];
        GALLEY_TRY(assign_parts(material, parts, {concat(name, '[', i, ']'), item, item.position()},
                                buffer));
    }
    for (const auto& [key, value, key_position] : node.members()) {
        GALLEY_TRY(
            assign_parts(material, parts, {concat(name, '.', key), value, key_position}, buffer));
    }
    return {};
}

} // namespace

std::vector<DataNode> components_of_color(std::string_view text, Position position) {
    if (!text.starts_with('#') || (text.size() != 7 && text.size() != 9)) return {};
    std::vector<DataNode> components;
    for (const char* at = text.data() + 1; at != text.data() + text.size(); at += 2) {
        std::uint8_t byte = 0;
        if (std::from_chars(at, at + 2, byte, 16).ptr != at + 2) return {};
        const bool is_alpha = components.size() == 3;
        components.emplace_back(is_alpha ? byte / 255.0 : double{srgb_to_linear(byte)});
        components.back().set_position(position);
    }
    return components;
}

bool is_part_of(std::string_view name, std::string_view whole) {
    return name.starts_with(whole) &&
           (name.size() == whole.size() || name[whole.size()] == '[' || name[whole.size()] == '.');
}

std::string type_text(const ParameterLayout& parameter) {
    return parameter.components == 1 ? std::string(name_of(parameter.type))
                                     : concat(name_of(parameter.type), parameter.components);
}

Error unknown_name(std::string_view kind, std::string_view word,
                   std::span<const std::string_view> known, Position position) {
    constexpr std::size_t most_listed = 12;
    std::string hint = known.empty() ? "; there are none" : suggestion(word, known);
    if (hint.empty()) {
        for (const std::string_view name : known.first(std::min(known.size(), most_listed)))
            hint += concat(hint.empty() ? "; the choices are " : ", ", name);
        if (known.size() > most_listed)
            hint += concat(" and ", known.size() - most_listed, " more");
    }
    return {ErrorCode::invalid, concat("unknown ", kind, " '", word, '\'', hint), position};
}

Result<void> assign_parameter(const MaterialView& material, const DataNode::Member& entry,
                              Buffer& buffer) {
    std::vector<ParameterLayout> parameters(material.parameter_count());
    for (std::size_t i = 0; i < parameters.size(); ++i) parameters[i] = material.parameter(i);
    return assign_parts(material, parameters, entry, buffer);
}

MaterialParameter value_in(Bytes buffer, const ParameterLayout& parameter) {
    MaterialParameter result = {parameter.name, {}, parameter.components};
    for (std::size_t i = 0; i < parameter.components; ++i) {
        const auto bits = load<std::uint32_t>(&buffer[parameter.offset + i * sizeof(float)]);
        result.value[i] = value_of(bits, parameter.type);
    }
    return result;
}

} // namespace galley
