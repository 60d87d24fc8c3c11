#include "processors/material/material_summary.h"

#include <galley/data/type.h>
#include <galley/formats/material_instance.h>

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

} // namespace

Result<DataNode> describe_material(Bytes /*payload*/) {
    return DataNode::object();
}

Result<DataNode> describe_material_instance(Bytes payload) {
    GALLEY_LET(const MaterialInstanceView material, MaterialInstanceView::open(payload));
    DataNode parameters = DataNode::object();
    for (std::size_t i = 0; i < material.parameter_count(); ++i) {
        parameters.set(std::string(material.parameter(i).name), node_of(material.parameter(i)));
    }
    DataNode textures = DataNode::object();
    for (std::size_t i = 0; i < material.slot_count(); ++i) {
        textures.set(std::string(material.slot(i).name), node_of(material.slot(i)));
    }
    return DataNode::object({{"alpha_mode", name_of(material.alpha_mode())},
                             {"double_sided", material.double_sided()},
                             {"parameters", parameters},
                             {"textures", textures}});
}

} // namespace galley
