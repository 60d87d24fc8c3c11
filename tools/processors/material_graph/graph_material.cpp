#include "processors/material_graph/graph_material.h"

#include <galley/core/text.h>
#include <galley/formats/shader.h>

#include <set>

namespace galley {
namespace {

/// Those members of the graph's `table` that are in `used`.
DataNode used_of(const MaterialGraph& graph, std::string_view table,
                 const std::map<std::string, std::string>& used) {
    DataNode kept = DataNode::object();
    for (const auto& [name, identifier] : used) {
        const DataNode::Member& member = *graph.material.find(table)->find_member(name);
        kept.set(name, member.value, member.key_position);
    }
    return kept;
}

void bind_slot(DataNode& slot, std::string_view identifier, bool is_normal_map) {
    const Position position = slot.position();
    if (slot.as_string()) slot = DataNode::object({{"texture", slot}});
    slot.set_position(position);
    if (!slot.is_object()) return; // for the material to refuse
    slot.set("variable", concat(identifier, "_texture"));
    slot.set("sampler", concat(identifier, "_sampler"));
    if (is_normal_map && !slot.find("role")) slot.set("role", "normal");
}

} // namespace

DataNode material_description(const MaterialGraph& graph, const CheckedGraph& checked,
                              const GraphShader& shader) {
    std::set<std::string_view> normal_maps;
    for (const std::size_t node : checked.live)
        if (graph.nodes[node].type->name == "normal_map")
            normal_maps.insert(graph.nodes[node].text);

    DataNode description = graph.material;
    description.set("flags", used_of(graph, "flags", shader.flags));
    description.set("parameters", used_of(graph, "parameters", shader.parameters));
    DataNode& slots = description.set("textures", used_of(graph, "textures", shader.slots));
    for (const auto& [name, identifier] : shader.slots)
        bind_slot(*slots.find(name), identifier, normal_maps.contains(name));
    return description;
}

Result<Buffer> with_graph_names(Bytes index, const GraphShader& shader) {
    GALLEY_LET(const ShaderView view, ShaderView::open(index));
    std::map<std::string, std::string> names; // a material tells a slot's rows by their type
    for (const auto& [name, identifier] : shader.parameters) names[identifier] = name;
    for (const auto& [name, identifier] : shader.slots) names[identifier + "_rows"] = name + "_uv";
    ShaderReflection reflection = view.reflection();
    for (ShaderBinding& binding : reflection.bindings) {
        for (ShaderMember& member : binding.block.members) {
            if (const auto name = names.find(member.name); name != names.end())
                member.name = name->second;
        }
    }
    std::vector<ShaderCodeAddress> code; // a material does not look at the addresses
    for (const ShaderVariant variant : view.variants()) {
        code.push_back({ShaderStage::vertex, variant});
        code.push_back({ShaderStage::pixel, variant});
    }
    return write_shader_index(view.options(), code, reflection);
}

} // namespace galley
