#include "processors/model_export/exported_materials.h"

#include "processors/model_export/opened.h"

#include <galley/data/type.h>

#include <algorithm>

namespace galley {
namespace {

using gltf::SlotContent;

/// Where a glTF material has one of our slots.
struct SlotPlace {
    std::string_view name;
    std::string_view path;
    SlotContent content = SlotContent::color;
};

constexpr SlotPlace slot_places[] = {
    {"base_color", "pbrMetallicRoughness/baseColorTexture"},
    {"metallic_roughness", "pbrMetallicRoughness/metallicRoughnessTexture", SlotContent::data},
    {"normal", "normalTexture", SlotContent::normal},
    {"occlusion", "occlusionTexture", SlotContent::data},
    {"emissive", "emissiveTexture"},
};

/// `otherwise` gives the components that the material lacks.
Float4 parameter_of(const MaterialInstanceView& material, std::string_view name, Float4 otherwise) {
    if (const auto found = material.find_parameter(name)) {
        std::copy_n(found->value.begin(), found->components, otherwise.begin());
    }
    return otherwise;
}

/// Those that equal glTF's defaults are left out.
void put_parameters(GlbWriter& glb, DataNode& json, const MaterialInstanceView& material) {
    const auto put_number = [&](std::string_view path, float number, float usual) {
        if (number != usual) glb.put(json, path, to_node(number));
    };
    const auto fraction = [&](std::string_view name, float otherwise) {
        return std::clamp(parameter_of(material, name, {otherwise})[0], 0.0F, 1.0F);
    };
    constexpr Float4 white = {1, 1, 1, 1};
    Float4 color = parameter_of(material, "base_color", white);
    for (float& channel : color) channel = std::clamp(channel, 0.0F, 1.0F);
    if (color != white) glb.put(json, "pbrMetallicRoughness/baseColorFactor", to_node(color));
    put_number("pbrMetallicRoughness/metallicFactor", fraction("metallic", 0), 1);
    put_number("pbrMetallicRoughness/roughnessFactor", fraction("roughness", 1), 1);
    if (json.find("normalTexture") != nullptr) {
        put_number("normalTexture/scale", parameter_of(material, "normal_scale", {1})[0], 1);
    }
    if (json.find("occlusionTexture") != nullptr) {
        put_number("occlusionTexture/strength", fraction("occlusion_strength", 1), 1);
    }
    if (material.alpha_mode() == AlphaMode::mask) {
        const float cutoff = parameter_of(material, "alpha_cutoff", {0.5F})[0];
        put_number("alphaCutoff", std::max(cutoff, 0.0F), 0.5F);
    }

    const Float4 light = parameter_of(material, "emissive", {});
    const float strength = std::max({light[0], light[1], light[2], 1.0F});
    Float3 emissive;
    for (std::size_t i = 0; i < 3; ++i) emissive[i] = std::max(light[i] / strength, 0.0F);
    if (emissive != Float3{}) json.set("emissiveFactor", to_node(emissive));
    const float factor = std::max(parameter_of(material, "emissive_strength", {1})[0], 0.0F);
    put_number("extensions/KHR_materials_emissive_strength/emissiveStrength", strength * factor, 1);
    if (parameter_of(material, "unlit", {})[0] != 0) {
        glb.put(json, "extensions/KHR_materials_unlit", DataNode::object());
    }
}

std::string path_of(const auto& extra) {
    return concat("extensions/", gltf::extension_prefix, extra.extension, '/', extra.key);
}

void put_extra_values(GlbWriter& glb, DataNode& json, const MaterialInstanceView& material) {
    for (const gltf::ExtraValue& extra : gltf::extra_values) {
        const bool is_put = extra.name == "emissive_strength" || extra.name == "unlit";
        if (is_put || !material.find_parameter(extra.name)) continue;
        const Float4 value = parameter_of(material, extra.name, {1, 1, 1, 1});
        if (extra.components == 1) {
            glb.put(json, path_of(extra), to_node(value[0]));
        } else {
            glb.put(json, path_of(extra), json_numbers(std::span(value).first(extra.components)));
        }
    }
    if (const auto scale = material.find_parameter("clearcoat_normal_scale");
        scale && material.find_slot("clearcoat_normal")) {
        glb.put(json, "extensions/KHR_materials_clearcoat/clearcoatNormalTexture/scale",
                to_node(scale->value[0]));
    }
}

/// In OpenGL's codes.
DataNode sampler_json(const Sampler& sampler) {
    using namespace gltf;
    constexpr std::uint32_t wraps[] = {gl_repeat, gl_mirrored_repeat, gl_clamp_to_edge};
    const auto code = [](auto value) { return static_cast<std::uint32_t>(value); };
    const std::uint32_t minify =
        sampler.mips ? gl_nearest_mipmap_nearest + 2 * code(*sampler.mips) : +gl_nearest;
    return DataNode::object({{"magFilter", gl_nearest + code(sampler.magnify)},
                             {"minFilter", minify + code(sampler.minify)},
                             {"wrapS", wraps[code(sampler.wrap_u)]},
                             {"wrapT", wraps[code(sampler.wrap_v)]}});
}

} // namespace

DataNode ExportedMaterials::texture_info(const TextureSlot& slot, SlotContent content) {
    const UsedImage image = {std::string(slot.texture), content};
    const auto source = std::ranges::find(images_, image) - images_.begin();
    if (source == std::ssize(images_)) images_.push_back(image);
    const std::uint32_t sampler = glb_->add_once("samplers", sampler_json(slot.sampler));
    const DataNode texture = DataNode::object({{"source", source}, {"sampler", sampler}});

    DataNode info = DataNode::object({{"index", glb_->add_once("textures", texture)}});
    if (slot.uv_set != 0) info.set("texCoord", slot.uv_set);
    if (slot.transform != UvTransform()) {
        glb_->put(info, "extensions/KHR_texture_transform",
                  DataNode::object({{"offset", to_node(slot.transform.offset)},
                                    {"rotation", to_node(slot.transform.rotation)},
                                    {"scale", to_node(slot.transform.scale)}}));
    }
    return info;
}

Result<ExportedMaterial> ExportedMaterials::add(std::string_view address) {
    if (const auto found = added_.find(address); found != added_.end()) return found->second;
    GALLEY_LET(const auto opened, open_at<MaterialInstanceView>(payload_at_, address));
    const MaterialInstanceView& material = opened.view;
    ExportedMaterial exported;
    DataNode json = named(name_in(address));
    const auto put_slot = [&](std::string_view name, std::string_view path, SlotContent content) {
        const auto slot = material.find_slot(name);
        if (!slot || slot->texture.empty()) return;
        glb_->put(json, path, texture_info(*slot, content));
        exported.uv_sets = std::max(exported.uv_sets, slot->uv_set + 1U);
    };
    for (const auto& [name, path, content] : slot_places) put_slot(name, path, content);
    put_parameters(*glb_, json, material);
    // A project's shader may mean anything by a name such as `thickness`.
    if (material.material().empty()) {
        for (const auto& extra : gltf::extra_slots)
            put_slot(extra.name, path_of(extra), extra.content);
        put_extra_values(*glb_, json, material);
    }
    if (material.alpha_mode() != AlphaMode::opaque) {
        json.set("alphaMode", material.alpha_mode() == AlphaMode::mask ? "MASK" : "BLEND");
    }
    if (material.double_sided()) json.set("doubleSided", true);
    exported.index = glb_->add("materials", std::move(json));
    return added_.emplace(address, exported).first->second;
}

} // namespace galley
