// glTF's terms for samplers and materials beside ours, for the importer and the exporter.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace galley::gltf {

/// glTF names filters and wrapping by OpenGL's codes.
enum GlCode : std::uint32_t {
    gl_nearest = 9728,
    gl_linear = 9729,
    gl_nearest_mipmap_nearest = 9984,
    gl_linear_mipmap_nearest = 9985,
    gl_nearest_mipmap_linear = 9986,
    gl_linear_mipmap_linear = 9987,
    gl_repeat = 10497,
    gl_clamp_to_edge = 33071,
    gl_mirrored_repeat = 33648,
};

/// A number or a colour that an extension `KHR_materials_…` adds.
struct ExtraValue {
    std::string_view extension, key, name;
    std::optional<float> fallback; ///< of each component; nothing: the parameter is left out
    std::uint32_t components = 1;
};

/// What the texels in a slot are.
enum class SlotContent : std::uint8_t { data, color, normal };

/// A texture that one adds.
struct ExtraSlot {
    std::string_view extension, key, name;
    SlotContent content = SlotContent::data;
};

/// The tables leave it out of the names of extensions.
inline constexpr std::string_view extension_prefix = "KHR_materials_";
inline constexpr std::string_view glossiness = "pbrSpecularGlossiness";

inline constexpr ExtraValue extra_values[] = {
    {"anisotropy", "anisotropyStrength", "anisotropy", 0},
    {"anisotropy", "anisotropyRotation", "anisotropy_rotation", 0},
    {"clearcoat", "clearcoatFactor", "clearcoat", 0},
    {"clearcoat", "clearcoatRoughnessFactor", "clearcoat_roughness", 0},
    {"diffuse_transmission", "diffuseTransmissionFactor", "diffuse_transmission", 0},
    {"diffuse_transmission", "diffuseTransmissionColorFactor", "diffuse_transmission_color", 1, 3},
    {"dispersion", "dispersion", "dispersion", 0},
    {"emissive_strength", "emissiveStrength", "emissive_strength", 1},
    {"ior", "ior", "ior", 1.5F},
    {"iridescence", "iridescenceFactor", "iridescence", 0},
    {"iridescence", "iridescenceIor", "iridescence_ior", 1.3F},
    {"iridescence", "iridescenceThicknessMinimum", "iridescence_thickness_min", 100},
    {"iridescence", "iridescenceThicknessMaximum", "iridescence_thickness_max", 400},
    {glossiness, "diffuseFactor", "diffuse", 1, 4},
    {glossiness, "specularFactor", "reflectance", 1, 3},
    {glossiness, "glossinessFactor", "glossiness", 1},
    {"sheen", "sheenColorFactor", "sheen_color", 0, 3},
    {"sheen", "sheenRoughnessFactor", "sheen_roughness", 0},
    {"specular", "specularFactor", "specular", 1},
    {"specular", "specularColorFactor", "specular_color", 1, 3},
    {"transmission", "transmissionFactor", "transmission", 0},
    {"unlit", "unlit", "unlit", 1}, // it has no keys: to be there is all that it says
    {"volume", "thicknessFactor", "thickness", 0},
    {"volume", "attenuationDistance", "attenuation_distance", std::nullopt},
    {"volume", "attenuationColor", "attenuation_color", 1, 3},
};

inline constexpr ExtraSlot extra_slots[] = {
    {"anisotropy", "anisotropyTexture", "anisotropy"},
    {"clearcoat", "clearcoatTexture", "clearcoat"},
    {"clearcoat", "clearcoatRoughnessTexture", "clearcoat_roughness"},
    {"clearcoat", "clearcoatNormalTexture", "clearcoat_normal", SlotContent::normal},
    {"diffuse_transmission", "diffuseTransmissionTexture", "diffuse_transmission"},
    {"diffuse_transmission", "diffuseTransmissionColorTexture", "diffuse_transmission_color",
     SlotContent::color},
    {"iridescence", "iridescenceTexture", "iridescence"},
    {"iridescence", "iridescenceThicknessTexture", "iridescence_thickness"},
    {glossiness, "diffuseTexture", "diffuse", SlotContent::color},
    {glossiness, "specularGlossinessTexture", "reflectance_glossiness", SlotContent::color},
    {"sheen", "sheenColorTexture", "sheen_color", SlotContent::color},
    {"sheen", "sheenRoughnessTexture", "sheen_roughness"},
    {"specular", "specularTexture", "specular"},
    {"specular", "specularColorTexture", "specular_color", SlotContent::color},
    {"transmission", "transmissionTexture", "transmission"},
    {"volume", "thicknessTexture", "thickness"},
};

} // namespace galley::gltf
