// The passes that every renderer of Galley's has, as a frame lists them. Each `describe` says what
// the fields mean.

#pragma once

#include <galley/formats/frame.h>

namespace galley {

/// "Deform": skins and morphs meshes, once for all passes after it. Without it they are at rest.
struct DeformPass {
    AssetRef<ShaderView> shader = {"engine:/shaders/deform.comp"};
};
void describe(StructType<DeformPass>& type);

/// "SkyLight": makes the sky light the scene. It works only when the sky has changed.
struct SkyLightPass {
    std::uint32_t size = 128;
    AssetRef<ShaderView> shader = {"engine:/shaders/sky_light.hlsl"};
};
void describe(StructType<SkyLightPass>& type);

/// "Shadows": draws what each light that casts them sees, into tiles of one image.
struct ShadowsPass {
    DepthTarget atlas;
    float distance = 120;
};
void describe(StructType<ShadowsPass>& type);

/// "Depth": draws the depth of what is opaque, so that each pixel is shaded once.
struct DepthPass {
    DepthTarget depth;
};
void describe(StructType<DepthPass>& type);

/// "Opaque": shades opaque and cutout materials.
struct OpaquePass {
    ColorTarget target;
    DepthTarget depth;
    std::optional<DepthInput> shadows;
};
void describe(StructType<OpaquePass>& type);

/// "Sky": fills what nothing opaque covers.
struct SkyPass {
    ColorTarget target;
    DepthTarget depth;
    Float3 color = {0, 0, 0};
    AssetRef<ShaderView> shader = {"engine:/shaders/sky.hlsl"};
};
void describe(StructType<SkyPass>& type);

/// "Blended": shades all other materials, the farthest first.
struct BlendedPass {
    ColorTarget target;
    DepthTarget depth;
    std::optional<DepthInput> shadows;
};
void describe(StructType<BlendedPass>& type);

/// "Resolve": makes one colour of each pixel's samples.
struct ResolvePass {
    ColorInput source;
    ColorTarget target;
    AssetRef<ShaderView> shader = {"engine:/shaders/resolve.hlsl"};
};
void describe(StructType<ResolvePass>& type);

/// "Bloom": a wide blur of what is brighter than white.
struct BloomPass {
    ColorInput source;
    ColorTarget target;
    float threshold = 1;
    std::uint32_t levels = 5;
    AssetRef<ShaderView> shader = {"engine:/shaders/bloom.hlsl"};
};
void describe(StructType<BloomPass>& type);

/// How light of any brightness comes to lie between black and white.
enum class ToneCurve : std::uint8_t { neutral, reinhard, none };
void describe(EnumType<ToneCurve>& type);

/// "ToneMap": turns light into colours that a screen can show.
struct ToneMapPass {
    ColorInput source;
    std::optional<ColorInput> bloom;
    ColorTarget target;
    ToneCurve curve = ToneCurve::neutral;
    float bloom_strength = 0.15F;
    AssetRef<ShaderView> shader = {"engine:/shaders/tone_map.hlsl"};
};
void describe(StructType<ToneMapPass>& type);

/// "Effect": runs a shader over its whole target. It is a pass of your own that needs no C++.
struct EffectPass {
    std::optional<ColorInput> source;
    std::optional<DepthInput> depth;
    ColorTarget target;
    AssetRef<ShaderView> shader;
    std::vector<float> values = {};
};
void describe(StructType<EffectPass>& type);

/// The types above.
[[nodiscard]] std::span<const TypeInfo* const> builtin_pass_types();

} // namespace galley
