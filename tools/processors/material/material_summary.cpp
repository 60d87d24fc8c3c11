#include "processors/material/material_summary.h"

#include "processors/material/parameter_buffer.h"
#include "processors/material/written_values.h"

#include <galley/data/type.h>

#include <cmath>

namespace galley {
namespace {

DataNode node_of(const MaterialParameter& parameter) {
    if (parameter.components == 1) return to_node(parameter.value[0]);
    const auto first = parameter.value.begin();
    return to_node(std::vector(first, first + parameter.components));
}

DataNode node_of(const TextureSlot& slot) {
    const Sampler& sampler = slot.sampler;
    DataNode node = DataNode::object({
        {"address", slot.texture},
        {"uv_set", slot.uv_set},
        {"magnify", name_of(sampler.magnify)},
        {"minify", name_of(sampler.minify)},
        {"mips", sampler.mips ? name_of(*sampler.mips) : "none"},
        {"wrap", DataNode::array({name_of(sampler.wrap_u), name_of(sampler.wrap_v)})},
    });
    if (slot.transform != UvTransform()) {
        node.set("offset", to_node(slot.transform.offset));
        node.set("rotation", to_node(slot.transform.rotation));
        node.set("scale", to_node(slot.transform.scale));
    }
    return node;
}

DataNode node_of(const RenderState& state) {
    return DataNode::object({{"blend", name_of(state.blend)},
                             {"cull", name_of(state.cull)},
                             {"depth_test", name_of(state.depth_test)},
                             {"depth_write", state.depth_write},
                             {"depth_bias", to_node(state.depth_bias)}});
}

DataNode node_of(MaterialBinding place) {
    return DataNode::object({{"set", place.set}, {"binding", place.binding}});
}

DataNode node_of(const ParameterLayout& parameter) {
    DataNode node =
        DataNode::object({{"type", type_text(parameter)}, {"offset", parameter.offset}});
    if (parameter.is_color) node.set("color", true);
    if (std::isfinite(parameter.min)) node.set("min", to_node(parameter.min));
    if (std::isfinite(parameter.max)) node.set("max", to_node(parameter.max));
    return node;
}

DataNode node_of(const SlotLayout& slot) {
    const bool is_bound = slot.texture != unknown_binding;
    DataNode node = is_bound ? node_of(slot.texture) : DataNode::object();
    if (is_bound) node.set("dimension", name_of(slot.dimension));
    if (!slot.role.empty()) node.set("role", slot.role);
    if (slot.sampler) node.set("sampler", node_of(*slot.sampler));
    if (slot.uv_offset) node.set("uv_offset", *slot.uv_offset);
    return node;
}

/// Adds what a material and an instance both have, each in its own way.
template <class View>
DataNode with_contents(DataNode node, const View& view, bool has_shader) {
    if (has_shader) {
        node.set("state", node_of(view.state()));
        DataNode& flags = node.set("flags", DataNode::object());
        for (std::size_t i = 0; i < view.flag_count(); ++i) {
            const auto [name, value] = view.flag(i);
            const bool is_flag = value == "true" || value == "false";
            flags.set(std::string(name), is_flag ? DataNode(value == "true") : DataNode(value));
        }
    }
    DataNode& parameters = node.set("parameters", DataNode::object());
    for (std::size_t i = 0; i < view.parameter_count(); ++i)
        parameters.set(std::string(view.parameter(i).name), node_of(view.parameter(i)));
    DataNode& textures = node.set("textures", DataNode::object());
    for (std::size_t i = 0; i < view.slot_count(); ++i)
        textures.set(std::string(view.slot(i).name), node_of(view.slot(i)));
    return node;
}

/// A float holds not every integer, so this reads the buffer.
DataNode whole_numbers(const ParameterLayout& parameter, Bytes buffer) {
    DataNode list = DataNode::array();
    for (std::size_t i = 0; i < parameter.components; ++i) {
        const auto bits = load<std::uint32_t>(&buffer[parameter.offset + i * sizeof(float)]);
        if (parameter.type == ParameterType::boolean) {
            list.push_back(bits != 0);
        } else if (parameter.type == ParameterType::int32) {
            list.push_back(static_cast<std::int32_t>(bits));
        } else {
            list.push_back(bits);
        }
    }
    return parameter.components == 1 ? list.items()[0] : list;
}

} // namespace

Result<DataNode> describe_material(Bytes payload) {
    GALLEY_LET(const MaterialView material, MaterialView::open(payload));
    DataNode node = DataNode::object();
    DataNode& shaders = node.set("shaders", DataNode::array());
    for (std::size_t i = 0; i < material.shader_count(); ++i) shaders.push_back(material.shader(i));
    if (material.buffer_size() != 0)
        node.set("buffer", node_of(material.buffer_binding())).set("size", material.buffer_size());
    return with_contents(std::move(node), material, true);
}

Result<DataNode> describe_material_instance(Bytes payload) {
    GALLEY_LET(const MaterialInstanceView instance, MaterialInstanceView::open(payload));
    const bool has_shader = !instance.material().empty();
    DataNode node = DataNode::object({{"alpha_mode", name_of(instance.alpha_mode())},
                                      {"double_sided", instance.double_sided()}});
    if (has_shader) node.set("material", instance.material());
    return with_contents(std::move(node), instance, has_shader);
}

Result<DataNode> describe_typed_instance(Bytes payload, MaterialAt material_at) {
    GALLEY_LET(DataNode node, describe_material_instance(payload));
    const MaterialInstanceView instance = *MaterialInstanceView::open(payload);
    if (instance.material().empty()) return node;
    const Result<Buffer> other = material_at(instance.material());
    const Result<MaterialView> material = MaterialView::open(other ? Bytes(*other) : Bytes());
    if (!material || material->buffer_size() != instance.buffer().size()) return node;
    for (std::size_t i = 0; i < material->parameter_count(); ++i) {
        const ParameterLayout parameter = material->parameter(i);
        DataNode* shown = node.find("parameters")->find(parameter.name);
        if (shown != nullptr && parameter.type != ParameterType::float32)
            *shown = whole_numbers(parameter, instance.buffer());
    }
    return node;
}

} // namespace galley
