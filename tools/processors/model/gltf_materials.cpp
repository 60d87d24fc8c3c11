#include "processors/geometry/gltf_terms.h"
#include "processors/model/gltf_stages.h"
#include "processors/model/gltf_textures.h"

#include <algorithm>

namespace galley {
namespace {

using namespace gltf;

TextureRole role_of(SlotContent content) {
    if (content == SlotContent::data) return TextureRole::data;
    return content == SlotContent::color ? TextureRole::color : TextureRole::normal;
}

/// The material's `KHR_materials_` and `name`, if it has that.
std::optional<JsonValue> extension_of(JsonValue material, std::string_view name) {
    const JsonValue extensions = material["extensions"];
    for (const std::string_view key : extensions.keys()) {
        const bool is_it =
            key.starts_with(extension_prefix) && key.substr(extension_prefix.size()) == name;
        if (is_it && extensions[key]) return extensions[key];
    }
    return std::nullopt;
}

MaterialParameter read_value(const ExtraValue& extra, JsonValue given) {
    const float x = extra.fallback.value_or(0);
    if (extra.components == 1) return {extra.name, {given.number(x)}};
    if (extra.components == 4) return {extra.name, given.numbers<4>({x, x, x, x}), 4};
    const Float3 color = given.numbers<3>({x, x, x});
    return {extra.name, {color[0], color[1], color[2]}, 3};
}

AlphaMode read_alpha_mode(JsonValue mode) {
    const std::string_view name = mode.text("OPAQUE");
    if (name == "MASK") return AlphaMode::mask;
    if (name == "BLEND") return AlphaMode::blend;
    if (name != "OPAQUE") mode.fail("it should be OPAQUE, MASK or BLEND");
    return AlphaMode::opaque;
}

/// What every renderer draws.
struct Surface {
    Float4 base_color;
    float metallic;
    float roughness;
    JsonValue base_color_texture;
};

/// Specular-glossiness, as nearly as factors can say it. A surface reflects as much more than any
/// non-metal as it is metal, and scatters the rest of its colour.
Surface approximated(JsonValue source) {
    constexpr float of_non_metals = 0.04F;
    Surface surface = {source["diffuseFactor"].numbers<4>({1, 1, 1, 1}), 0,
                       1 - source["glossinessFactor"].number(1), source["diffuseTexture"]};
    if (source["specularGlossinessTexture"]) {
        surface.roughness = (surface.roughness + 1) / 2; // as if the texture were half glossy
        return surface;
    }
    if (surface.base_color_texture) return surface;
    const Float3 specular = source["specularFactor"].numbers<3>({1, 1, 1});
    float reflected = 0;
    float all = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const float excess = std::clamp(specular[i] - of_non_metals, 0.0F, 1.0F);
        const float sum = std::clamp(surface.base_color[i], 0.0F, 1.0F) + excess;
        surface.base_color[i] = std::min(sum, 1.0F);
        reflected += excess;
        all += sum;
    }
    if (all > 0) surface.metallic = reflected / all;
    return surface;
}

Surface read_surface(JsonValue material) {
    const JsonValue pbr = material["pbrMetallicRoughness"];
    const std::optional<JsonValue> other = extension_of(material, glossiness);
    if (other && pbr.keys().empty()) return approximated(*other);
    return {pbr["baseColorFactor"].numbers<4>({1, 1, 1, 1}), pbr["metallicFactor"].number(1),
            pbr["roughnessFactor"].number(1), pbr["baseColorTexture"]};
}

void read_extensions(JsonValue source, TextureReader& textures, ImportedMaterial& material) {
    for (const ExtraValue& extra : extra_values) {
        const std::optional<JsonValue> extension = extension_of(source, extra.extension);
        if (!extension || (!extra.fallback && !(*extension)[extra.key])) continue;
        material.parameters.push_back(read_value(extra, (*extension)[extra.key]));
    }
    for (const ExtraSlot& extra : extra_slots) {
        const std::optional<JsonValue> extension = extension_of(source, extra.extension);
        if (!extension) continue;
        const auto slot =
            textures.read(extra.name, (*extension)[extra.key], role_of(extra.content));
        if (slot) material.slots.push_back(*slot);
    }
    if (const std::optional<JsonValue> coat = extension_of(source, "clearcoat")) {
        material.parameters.push_back(
            {"clearcoat_normal_scale", {(*coat)["clearcoatNormalTexture"]["scale"].number(1)}});
    }
}

ImportedMaterial read_material(JsonValue source, TextureReader& textures) {
    const Surface surface = read_surface(source);
    const Float3 emissive = source["emissiveFactor"].numbers<3>({0, 0, 0});
    const float cutoff = source["alphaCutoff"].number(0.5F);

    ImportedMaterial material;
    material.name = source["name"].text();
    material.alpha_mode = read_alpha_mode(source["alphaMode"]);
    material.double_sided = source["doubleSided"].flag();
    material.parameters = {
        {"base_color", surface.base_color, 4},
        {"metallic", {surface.metallic}},
        {"roughness", {surface.roughness}},
        {"emissive", {emissive[0], emissive[1], emissive[2]}, 3},
        {"normal_scale", {source["normalTexture"]["scale"].number(1)}},
        {"occlusion_strength", {source["occlusionTexture"]["strength"].number(1)}},
        {"alpha_cutoff", {cutoff}},
    };

    const auto add = [&](std::string_view name, JsonValue use, TextureRole role) {
        if (const auto slot = textures.read(name, use, role)) material.slots.push_back(*slot);
    };
    add("base_color", surface.base_color_texture, TextureRole::color);
    add("metallic_roughness", source["pbrMetallicRoughness"]["metallicRoughnessTexture"],
        TextureRole::data);
    add("normal", source["normalTexture"], TextureRole::normal);
    add("occlusion", source["occlusionTexture"], TextureRole::data);
    add("emissive", source["emissiveTexture"], TextureRole::color);
    read_extensions(source, textures, material);

    // The test is on the texture's alpha times the factor's. Past these ends, it cuts all or none.
    const float alpha = surface.base_color[3];
    if (material.alpha_mode != AlphaMode::mask || cutoff <= 0 || cutoff >= alpha) return material;
    for (ImportedSlot& used : material.slots) {
        if (used.slot.name != "base_color" && used.slot.name != "diffuse") continue;
        used.cutoff = cutoff / alpha;
    }
    return material;
}

} // namespace

bool is_known_material_extension(std::string_view name) {
    if (!name.starts_with(extension_prefix)) return false;
    name.remove_prefix(extension_prefix.size());
    return std::ranges::find(extra_values, name, &ExtraValue::extension) != std::end(extra_values);
}

void import_materials(GltfFile& file, ImportedModel& model) {
    TextureReader textures(file, model);
    for (std::size_t i = 0; i < file.materials.size() && file.ok(); ++i) {
        model.materials.push_back(read_material(file.materials[i], textures));
    }
}

} // namespace galley
