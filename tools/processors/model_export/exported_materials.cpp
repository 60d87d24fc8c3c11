#include "processors/model_export/exported_materials.h"

#include "processors/model_export/opened.h"

#include <galley/data/type.h>

#include <algorithm>

namespace galley {
namespace {

using Meaning = UsedImage::Meaning;

/// Where a glTF material has one of our slots.
struct SlotPlace {
    std::string_view name;
    std::string_view path;
    Meaning meaning = Meaning::color;
};

constexpr SlotPlace slot_places[] = {
    {"base_color", "pbrMetallicRoughness/baseColorTexture"},
    {"metallic_roughness", "pbrMetallicRoughness/metallicRoughnessTexture", Meaning::data},
    {"normal", "normalTexture", Meaning::normal},
    {"occlusion", "occlusionTexture", Meaning::data},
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
    put_number("extensions/KHR_materials_emissive_strength/emissiveStrength", strength, 1);
}

/// In OpenGL's codes.
DataNode sampler_json(const Sampler& sampler) {
    constexpr int nearest = 9728;
    constexpr int nearest_mipmap_nearest = 9984;
    constexpr int wraps[] = {10497, 33648, 33071};
    const auto code = [](auto value) { return static_cast<int>(value); };
    const int minify = sampler.mips ? nearest_mipmap_nearest + 2 * code(*sampler.mips) : nearest;
    return DataNode::object({{"magFilter", nearest + code(sampler.magnify)},
                             {"minFilter", minify + code(sampler.minify)},
                             {"wrapS", wraps[code(sampler.wrap_u)]},
                             {"wrapT", wraps[code(sampler.wrap_v)]}});
}

} // namespace

DataNode ExportedMaterials::texture_info(const TextureSlot& slot, Meaning meaning) {
    const UsedImage image = {std::string(slot.texture), meaning};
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
    for (const auto& [name, path, meaning] : slot_places) {
        const auto slot = material.find_slot(name);
        if (!slot || slot->texture.empty()) continue;
        glb_->put(json, path, texture_info(*slot, meaning));
        exported.uv_sets = std::max(exported.uv_sets, slot->uv_set + 1U);
    }
    put_parameters(*glb_, json, material);
    if (material.alpha_mode() != AlphaMode::opaque) {
        json.set("alphaMode", material.alpha_mode() == AlphaMode::mask ? "MASK" : "BLEND");
    }
    if (material.double_sided()) json.set("doubleSided", true);
    exported.index = glb_->add("materials", std::move(json));
    return added_.emplace(address, exported).first->second;
}

} // namespace galley
