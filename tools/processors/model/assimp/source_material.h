// A material as FBX, MTL and COLLADA have it, and the way from there to the plain description.

#pragma once

#include "processors/model/assimp/warnings.h"
#include "processors/model/imported_model.h"

#include <map>

namespace galley {

/// What an image does in a material.
enum class MapKind : std::uint8_t {
    color,
    opacity,
    emissive,
    normal,
    bump, ///< a height map or a normal map: exporters put both here
    metallic,
    roughness,
    glossiness,
    occlusion
};

/// An image, and how it lies on the surface.
struct SourceMap {
    std::string path; ///< as written; of an embedded image, the file that it came from
    Bytes embedded = {};
    std::string file = {};  ///< the one that names it; empty for the source
    Position position = {}; ///< in that file
    Sampler sampler = {};
    std::uint16_t uv_set = 0;
    Float2 offset = {0, 0}; ///< with v pointing up
    Float2 scale = {1, 1};
    float strength = 1; ///< of a normal map
};

/// A map takes the place of its value.
struct SourceMaterial {
    std::string name;
    Float3 color = {0.8F, 0.8F, 0.8F};
    float opacity = 1;
    Float3 emissive = {};
    float metallic = 0;
    float roughness = 1;
    bool double_sided = false;
    std::map<MapKind, SourceMap> maps = {};
};

/// The warning for a specular, ambient, reflection or displacement map.
inline constexpr std::string_view unused_map_warning =
    "maps that a metallic-roughness material has no slot for are left out";

/// The roughness whose highlight is as wide as that of Phong's `exponent`.
[[nodiscard]] float roughness_of_phong(float exponent, const Float3& specular);

/// The roughness that Blender wrote as `exponent`, on a scale that ends at `largest`.
[[nodiscard]] float roughness_of_blender(float exponent, float largest);

/// Appends `materials` to those of `model`, with the images that they use.
[[nodiscard]] Result<void> import_materials(std::span<const SourceMaterial> materials,
                                            Context& context, Warnings& warnings,
                                            ImportedModel& model);

} // namespace galley
