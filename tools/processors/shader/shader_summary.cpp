#include "processors/shader/shader_summary.h"

#include "cook/interface/shader_stand_in.h"

#include <galley/core/text.h>
#include <galley/formats/shader.h>

namespace galley {
namespace {

DataNode node_of(const ShaderMember& member);

/// "float32", "float32x3", and "float32x3x4" for four vectors of three.
std::string text_of(const ShaderType& type) {
    std::string text(name_of(type.scalar));
    if (type.components > 1 || type.vectors > 1) text += concat('x', type.components);
    if (type.vectors > 1) text += concat('x', type.vectors);
    return text;
}

DataNode node_of(const ShaderArray& array) {
    return DataNode::object({{"count", array.count}, {"stride", array.stride}});
}

DataNode node_of(const ShaderVarying& varying) {
    DataNode node = DataNode::object(
        {{"name", varying.name}, {"location", varying.location}, {"type", text_of(varying.type)}});
    if (!varying.semantic.empty()) node.set("semantic", varying.semantic);
    if (varying.count != 1) node.set("count", varying.count);
    return node;
}

DataNode node_of(const ShaderConstant& constant) {
    return DataNode::object({{"name", constant.name},
                             {"id", constant.id},
                             {"type", name_of(constant.scalar)},
                             {"default_bits", constant.default_bits}});
}

DataNode node_of(const ShaderBinding& binding);

template <class Item>
void set_unless_empty(DataNode& node, const char* key, const std::vector<Item>& items) {
    if (items.empty()) return;
    DataNode& array = node.set(key, DataNode::array());
    for (const Item& item : items) array.push_back(node_of(item));
}

DataNode node_of(const ShaderMember& member) {
    DataNode node = DataNode::object(
        {{"name", member.name}, {"type", text_of(member.type)}, {"offset", member.offset}});
    if (member.type.vectors > 1) {
        node.set("vector_stride", member.type.vector_stride);
        node.set("row_major", member.type.row_major);
    }
    set_unless_empty(node, "arrays", member.arrays);
    set_unless_empty(node, "members", member.members);
    return node;
}

void add_block(DataNode& node, const ShaderBlock& block) {
    node.set("size", block.size);
    set_unless_empty(node, "members", block.members);
}

DataNode node_of(const ShaderBinding& binding) {
    DataNode node = DataNode::object({{"name", binding.name},
                                      {"kind", name_of(binding.kind)},
                                      {"set", binding.set},
                                      {"binding", binding.binding},
                                      {"count", binding.count}});
    if (binding.image.dimension != ImageDimension::none) {
        node.set("dimension", name_of(binding.image.dimension));
        node.set("type", name_of(binding.image.scalar));
        node.set("layered", binding.image.layered);
        node.set("multisampled", binding.image.multisampled);
    }
    if (!binding.block.members.empty()) add_block(node, binding.block);
    if (binding.varies) node.set("varies", true);
    return node;
}

void add_reflection(DataNode& node, const ShaderReflection& reflection) {
    if (const auto& size = reflection.workgroup.size; size[0] != 0) {
        node.set("workgroup", DataNode::array({size[0], size[1], size[2]}));
    }
    set_unless_empty(node, "bindings", reflection.bindings);
    if (!reflection.push_constants.members.empty()) {
        add_block(node.set("push_constants", DataNode::object()), reflection.push_constants);
    }
    set_unless_empty(node, "inputs", reflection.inputs);
    set_unless_empty(node, "outputs", reflection.outputs);
    set_unless_empty(node, "constants", reflection.constants);
}

std::vector<std::string_view> stages_of(const ShaderView& index) {
    std::vector<std::string_view> names;
    for (std::size_t i = 0; i < shader_stage_count; ++i) {
        const auto stage = static_cast<ShaderStage>(i);
        if (index.has_stage(stage)) names.push_back(name_of(stage));
    }
    return names;
}

DataNode describe_index(const ShaderView& index) {
    DataNode stages = DataNode::array(), flags = DataNode::array(), enums = DataNode::object();
    for (const std::string_view stage : stages_of(index)) stages.push_back(stage);
    for (const ShaderOption& option : index.options()) {
        if (option.values.empty()) {
            flags.push_back(option.name);
        } else {
            enums.set(option.name, DataNode::array({option.values.begin(), option.values.end()}));
        }
    }
    return DataNode::object({{"stages", stages},
                             {"variants", index.variants().size()},
                             {"flags", flags},
                             {"enums", enums}});
}

} // namespace

Result<DataNode> describe_shader(Bytes payload) {
    if (is_shader_stand_in(payload)) return DataNode::object({{"compiled", false}});
    GALLEY_LET(const ShaderView shader, ShaderView::open(payload));
    DataNode node = shader.is_index()
                        ? describe_index(shader)
                        : DataNode::object({{"stage", name_of(shader.stage())},
                                            {"code_size", shader.code().size_bytes()}});
    add_reflection(node, shader.reflection());
    return node;
}

Result<Buffer> export_shader(Bytes payload, std::string_view extension) {
    GALLEY_LET(const ShaderView shader, ShaderView::open(payload));
    if (is_shader_stand_in(payload))
        return Error{ErrorCode::unsupported, "this shader was cooked with shader.compile = false"};
    if (extension != "spv") return Error{ErrorCode::unsupported, "a shader is exported as .spv"};
    if (!shader.is_index()) return to_buffer(bytes_of(shader.code()));
    return Error{ErrorCode::unsupported,
                 concat("this is a shader's index, which holds no code; add a stage to the "
                        "address, such as #",
                        name_of(shader.stage()))};
}

} // namespace galley
