#include <galley_internal/formats/frame_passes.h>

namespace galley {
namespace {

constexpr std::string_view shader_doc = "The shader that does the work.";

template <class Pass>
void describe_shading(StructType<Pass>& type) {
    type.field("target", &Pass::target, "Takes the light.")
        .field("depth", &Pass::depth, "Is tested against, and written as each material says.")
        .field("shadows", &Pass::shadows, "The atlas of the pass Shadows.");
}

} // namespace

void describe(StructType<DeformPass>& type) {
    type.name("DeformPass").field("shader", &DeformPass::shader, shader_doc);
}

void describe(StructType<SkyLightPass>& type) {
    type.name("SkyLightPass")
        .field("size", &SkyLightPass::size, "The side of the cube map that mirrors reflect.",
               {.min = 32, .max = 1024})
        .field("shader", &SkyLightPass::shader, shader_doc);
}

void describe(StructType<ShadowsPass>& type) {
    type.name("ShadowsPass")
        .field("atlas", &ShadowsPass::atlas,
               "Has three quarters for the sun, and sixteen tiles for other lights.")
        .field("distance", &ShadowsPass::distance,
               "How many metres past the nearest thing in view the sun casts shadows.",
               {.min = 0.01, .max = 1e6});
}

void describe(StructType<DepthPass>& type) {
    type.name("DepthPass").field("depth", &DepthPass::depth, "Takes the depth; 1 is nearest.");
}

void describe(StructType<OpaquePass>& type) {
    describe_shading(type.name("OpaquePass"));
}

void describe(StructType<SkyPass>& type) {
    type.name("SkyPass")
        .field("target", &SkyPass::target, "Takes the light.")
        .field("depth", &SkyPass::depth, "Tells where nothing has been drawn.")
        .field("color", &SkyPass::color, "Stands in for a sky, if the level has none. Linear.",
               {.min = 0})
        .field("shader", &SkyPass::shader, shader_doc);
}

void describe(StructType<BlendedPass>& type) {
    describe_shading(type.name("BlendedPass"));
}

void describe(StructType<ResolvePass>& type) {
    type.name("ResolvePass")
        .field("source", &ResolvePass::source, "Has any number of samples.")
        .field("target", &ResolvePass::target, "Takes their mean.")
        .field("shader", &ResolvePass::shader, shader_doc);
}

void describe(StructType<BloomPass>& type) {
    type.name("BloomPass")
        .field("source", &BloomPass::source, "The light.")
        .field("target", &BloomPass::target, "Takes the blur; best of half the size.")
        .field("threshold", &BloomPass::threshold, "Only light above this spreads. White is 1.",
               {.min = 0})
        .field("levels", &BloomPass::levels, "Each doubles how far it spreads.",
               {.min = 1, .max = 10})
        .field("shader", &BloomPass::shader, shader_doc);
}

void describe(EnumType<ToneCurve>& type) {
    type.name("ToneCurve")
        .value("neutral", ToneCurve::neutral, "Khronos's PBR Neutral, which keeps base colours.")
        .value("reinhard", ToneCurve::reinhard, "Each channel x becomes x / (1 + x).")
        .value("none", ToneCurve::none, "Leaves the light as it is.");
}

void describe(StructType<ToneMapPass>& type) {
    type.name("ToneMapPass")
        .field("source", &ToneMapPass::source, "The light.")
        .field("bloom", &ToneMapPass::bloom, "Is added to it.")
        .field("target", &ToneMapPass::target, "Takes sRGB, or linear colours if it has floats.")
        .field("curve", &ToneMapPass::curve, "What becomes of light that is brighter than white.")
        .field("bloom_strength", &ToneMapPass::bloom_strength, "How much of the bloom is added.",
               {.min = 0})
        .field("shader", &ToneMapPass::shader, shader_doc);
}

void describe(StructType<EffectPass>& type) {
    type.name("EffectPass")
        .field("source", &EffectPass::source, "The shader's first input.")
        .field("depth", &EffectPass::depth, "Its second.")
        .field("target", &EffectPass::target, "Takes what it gives.")
        .field("shader", &EffectPass::shader, "One that includes engine:/shaders/effect.hlsli.")
        .field("values", &EffectPass::values, "Its push constants: 32 floats at most.");
}

std::span<const TypeInfo* const> builtin_pass_types() {
    static const TypeInfo* const types[] = {
        &type_of<DeformPass>(),  &type_of<SkyLightPass>(), &type_of<ShadowsPass>(),
        &type_of<DepthPass>(),   &type_of<OpaquePass>(),   &type_of<SkyPass>(),
        &type_of<BlendedPass>(), &type_of<ResolvePass>(),  &type_of<BloomPass>(),
        &type_of<ToneMapPass>(), &type_of<EffectPass>()};
    return types;
}

} // namespace galley
