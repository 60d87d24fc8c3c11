#include "processors/model/model_summary.h"

#include <galley/core/text.h>
#include <galley/data/type.h>
#include <galley/formats/material.h>
#include <galley/formats/mesh.h>
#include <galley/formats/model.h>

namespace galley {
namespace {

DataNode node_of(const Bounds& bounds) {
    return DataNode::object({{"min", to_node(bounds.min)}, {"max", to_node(bounds.max)}});
}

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

/// `normal`; `uv0`, for the semantics that have sets.
std::string label_of(const VertexAttribute& attribute) {
    const bool has_sets =
        attribute.semantic == Semantic::uv || attribute.semantic == Semantic::color;
    return concat(name_of(attribute.semantic), has_sets ? concat(attribute.set) : "");
}

} // namespace

Result<DataNode> describe_model(Bytes payload) {
    GALLEY_LET(const ModelView model, ModelView::open(payload));
    // The format holds neither skins nor animations.
    return DataNode::object({{"triangles", model.triangle_count()},
                             {"skins", 0},
                             {"animations", 0},
                             {"nodes", model.node_count()},
                             {"meshes", model.mesh_count()},
                             {"bounds", node_of(model.bounds())}});
}

Result<DataNode> describe_mesh(Bytes payload) {
    GALLEY_LET(const MeshView mesh, MeshView::open(payload));
    DataNode attributes = DataNode::object();
    for (std::size_t i = 0; i < mesh.attribute_count(); ++i) {
        attributes.set(label_of(mesh.attribute(i)), name_of(mesh.attribute(i).format));
    }
    DataNode parts = DataNode::array();
    for (std::size_t i = 0; i < mesh.part_count(); ++i) {
        const MeshPart part = mesh.part(i);
        parts.push_back(
            DataNode::object({{"triangles", part.index_count / 3},
                              {"material", part.material.empty() ? DataNode() : part.material}}));
    }
    return DataNode::object({{"triangles", mesh.triangle_count()},
                             {"vertices", mesh.vertex_count()},
                             {"index_format", name_of(mesh.index_format())},
                             {"attributes", attributes},
                             {"parts", parts},
                             {"bounds", node_of(mesh.bounds())}});
}

Result<DataNode> describe_material(Bytes payload) {
    GALLEY_LET(const MaterialView material, MaterialView::open(payload));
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
