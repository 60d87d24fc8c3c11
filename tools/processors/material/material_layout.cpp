#include "processors/material/material_layout.h"

#include "processors/material/parameter_buffer.h"
#include "processors/material/written_values.h"

#include <galley/core/text.h>

#include <algorithm>
#include <charconv>

namespace galley {
namespace {

/// The declared one, or else that of the slot's namesake in a model's plain description.
std::string_view role_of(std::string_view slot, const SlotDeclaration& declaration,
                         MaterialLayout& layout) {
    if (!declaration.role.empty()) return layout.texts.emplace_back(declaration.role);
    if (slot == "base_color" || slot == "emissive") return "color";
    if (slot == "metallic_roughness" || slot == "occlusion") return "data";
    return slot == "normal" ? "normal" : "";
}

Result<void> declare_slot(const DataNode::Member& entry, const ShaderResources& resources,
                          MaterialLayout& layout) {
    GALLEY_LET(const SlotDeclaration declaration, read_slot_declaration(entry));
    GALLEY_LET(SlotLayout slot, resources.bind(entry, declaration));
    const auto twin = std::ranges::find(layout.slots, slot.texture, &SlotLayout::texture);
    if (twin != layout.slots.end()) {
        return Error{ErrorCode::invalid,
                     concat("the slots '", twin->name, "' and '", slot.name,
                            "' have one binding in the shader"),
                     entry.key_position};
    }
    slot.role = role_of(slot.name, declaration, layout);
    layout.slots.push_back(slot);
    return {};
}

/// Adds a parameter for each vector of `member`, from its dimension `depth` inwards. Scalars of
/// other sizes are left out, and stay zero.
void add_parameters(const ShaderMember& member, std::size_t depth, const std::string& name,
                    std::uint32_t offset, MaterialLayout& layout) {
    if (depth < member.arrays.size()) {
        const auto [count, stride] = member.arrays[depth];
        for (std::uint32_t i = 0; i < count; ++i)
            add_parameters(member, depth + 1, concat(name, '[', i, ']'), offset + i * stride,
                           layout);
        return;
    }
    for (const ShaderMember& inner : member.members)
        add_parameters(inner, 0, concat(name, '.', inner.name), offset + inner.offset, layout);
    const ShaderType& type = member.type;
    ParameterLayout parameter = {.name = {}, .components = type.components};
    switch (type.scalar) {
    case ShaderScalar::float32: break;
    case ShaderScalar::int32: parameter.type = ParameterType::int32; break;
    case ShaderScalar::uint32: parameter.type = ParameterType::uint32; break;
    default: return;
    }
    for (std::uint32_t i = 0; i < type.vectors; ++i) {
        parameter.name =
            layout.texts.emplace_back(type.vectors == 1 ? name : concat(name, '[', i, ']'));
        parameter.offset = offset + i * type.vector_stride;
        layout.parameters.push_back(parameter);
    }
}

/// The slot whose coordinates `member` holds, or null.
SlotLayout* slot_with_rows_in(const ShaderMember& member, MaterialLayout& layout) {
    if (member.type != ShaderType{.components = 4} ||
        member.arrays != std::vector<ShaderArray>{{2, sizeof(Float4)}}) {
        return nullptr;
    }
    const auto found = std::ranges::find_if(layout.slots, [&](const SlotLayout& slot) {
        return member.name == concat(slot.name, "_uv");
    });
    return found != layout.slots.end() ? &*found : nullptr;
}

Result<void> lay_out_buffer(const ShaderBinding& buffer, const DataNode& description,
                            Position position, MaterialLayout& layout) {
    if (buffer.block.size > MaterialView::max_buffer_size) {
        return Error{ErrorCode::limit,
                     concat("the shader's buffer '", buffer.name, "' has ", buffer.block.size,
                            " bytes, and a material fills ", MaterialView::max_buffer_size,
                            " at most"),
                     position};
    }
    layout.buffer_binding = {buffer.set, buffer.binding};
    layout.buffer_size = (buffer.block.size + 15) / 16 * 16;
    for (const ShaderMember& member : buffer.block.members) {
        if (SlotLayout* slot = slot_with_rows_in(member, layout)) {
            slot->uv_offset = member.offset;
        } else {
            const std::string name(parameter_name(buffer.block, member, description));
            add_parameters(member, 0, name, member.offset, layout);
        }
    }
    return {};
}

/// `word` is a type of HLSL, or "color". Reflection knows neither colours nor booleans.
bool take_type(std::string_view word, ParameterLayout& parameter) {
    if (word.starts_with("bool") && parameter.type == ParameterType::uint32) {
        const ParameterLayout boolean = {{}, ParameterType::boolean, parameter.components};
        if (word == type_text(boolean)) parameter.type = boolean.type;
    }
    if (word != "color") return word == type_text(parameter);
    parameter.is_color = parameter.type == ParameterType::float32 && parameter.components >= 3;
    return parameter.is_color;
}

Result<void> declare_parameter(const DataNode::Member& entry, MaterialLayout& layout) {
    const auto& [name, node, position] = entry;
    const auto is_below = [&](const ParameterLayout& part) { return is_part_of(part.name, name); };
    const auto first = std::ranges::find_if(layout.parameters, is_below);
    const std::span parts(first, std::find_if_not(first, layout.parameters.end(), is_below));
    if (parts.empty() && name.find_first_of("[.") == name.npos) {
        return Error{ErrorCode::invalid,
                     concat('\'', name,
                            "' takes no value: it is a slot's UV transform, or its "
                            "scalars do not have 32 bits"),
                     position};
    }
    if (node.is_object() && !parts.empty() && parts[0].name.starts_with(concat(name, '.'))) {
        for (const auto& [key, value, key_position] : node.members())
            GALLEY_TRY(declare_parameter({concat(name, '.', key), value, key_position}, layout));
        return {};
    }
    ParameterDeclaration declared;
    if (node.is_object() && !parts.empty()) {
        GALLEY_LET(declared, read_parameter_declaration(node, name));
    }
    const DataNode* value = node.is_object() && !parts.empty() ? node.find("value") : &node;
    if (value == nullptr)
        return Error{ErrorCode::invalid, concat('\'', name, "' needs a key 'value'"), position};

    for (ParameterLayout& part : parts) {
        part.min = declared.min.value_or(part.min);
        part.max = declared.max.value_or(part.max);
        if (declared.type.empty()) {
            take_type(value->as_string() ? "color" : value->as_boolean() ? "bool" : "", part);
        } else if (!take_type(declared.type, part)) {
            return Error{ErrorCode::wrong_type,
                         concat("the shader declares '", part.name, "' as ", type_text(part),
                                ", not as ", declared.type),
                         node.find("type")->position()};
        }
    }
    layout.values.push_back({name, *value, position});
    return {};
}

bool is_padding(std::string_view name) {
    if (const std::size_t dot = name.find('.'); dot != name.npos)
        return is_padding(name.substr(0, dot)) || is_padding(name.substr(dot + 1));
    const std::string word = ascii_lower(name.substr(0, name.find_first_of("[0123456789")));
    return word.starts_with('_') || word == "pad" || word.starts_with("padding") ||
           word == "unused";
}

/// Whether a table somewhere in `value` lacks the member on `path`, such as `[1].height`.
bool leaves_out(const DataNode& value, std::string_view path) {
    if (path.empty()) return false;
    const std::size_t end = std::min(path.find_first_of("[.", 1), path.size());
    if (path[0] == '.') {
        const DataNode* member = value.find(path.substr(1, end - 1));
        return member != nullptr ? leaves_out(*member, path.substr(end)) : value.is_object();
    }
    std::size_t index = 0;
    std::from_chars(path.data() + 1, path.data() + end, index);
    return index < value.items().size() && leaves_out(value.items()[index], path.substr(end));
}

void warn_of(Context& context, Position position, std::string_view fault,
             std::vector<std::string_view> names, std::string_view help) {
    names.erase(std::ranges::unique(names).begin(), names.end());
    std::string list;
    for (const std::string_view name : names) list += concat(list.empty() ? "" : ", ", name);
    if (list.empty()) return;
    context.report({.severity = Severity::warning,
                    .position = position,
                    .message = concat(fault, list),
                    .help = std::string(help)});
}

/// Takes padding out of the parameters, and warns of what else the description leaves out.
void settle_the_rest(Context& context, const ShaderResources& resources, Position position,
                     MaterialLayout& layout) {
    std::vector<std::string_view> unset;
    std::erase_if(layout.parameters, [&](const ParameterLayout& part) {
        bool is_in_a_value = false;
        for (const auto& [name, value, key_position] : layout.values) {
            if (!is_part_of(part.name, name)) continue;
            if (!leaves_out(value, part.name.substr(name.size()))) return false;
            is_in_a_value = true;
        }
        if (is_padding(part.name)) return true;
        unset.push_back(is_in_a_value ? part.name : part.name.substr(0, part.name.find('[')));
        return false;
    });
    warn_of(context, position, "these parameters of the shader get no value, and are zero: ", unset,
            "give them values under [parameters]");
    warn_of(context, position,
            "these textures of the shader have no slot: ", resources.unbound(layout.slots),
            "name them under [textures]");
}

} // namespace

Result<DataNode> lay_out(Context& context, const DataNode& description,
                         const ShaderResources& resources, Position position,
                         MaterialLayout& layout) {
    DataNode rest = description;
    bool is_sound = true;
    for (const DataNode::Member& entry : members_of(description, "textures")) {
        if (passes(context, declare_slot(entry, resources, layout))) continue;
        rest.find("textures")->remove(entry.key);
        is_sound = false;
    }
    GALLEY_LET(const ShaderBinding* buffer, resources.parameter_buffer(description));
    if (buffer != nullptr) GALLEY_TRY(lay_out_buffer(*buffer, description, position, layout));
    for (const DataNode::Member& entry : members_of(description, "parameters")) {
        is_sound &= passes(context, resources.check_place(entry, buffer)) &&
                    passes(context, declare_parameter(entry, layout));
    }
    // Otherwise the warnings would be of what the wrong entries were meant to set.
    if (is_sound) settle_the_rest(context, resources, position, layout);
    return rest;
}

DataNode list_slots(Context& context, const DataNode& description, MaterialLayout& layout) {
    DataNode rest = description;
    layout.buffer_binding = unknown_binding;
    for (const DataNode::Member& entry : members_of(description, "textures")) {
        if (const Result<SlotDeclaration> declaration = read_slot_declaration(entry)) {
            layout.slots.push_back({.name = entry.key,
                                    .role = role_of(entry.key, *declaration, layout),
                                    .texture = unknown_binding});
        } else {
            passes(context, declaration.error());
            rest.find("textures")->remove(entry.key);
        }
    }
    return rest;
}

} // namespace galley
