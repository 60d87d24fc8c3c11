// The metallic-roughness material of glTF, under the names that cooked models give its values.
// An empty slot holds a texture that changes nothing, so textures need no variants.

#include "surface.hlsli"

[[vk::binding(0, 1)]] cbuffer Material {
    float4 base_color;
    float3 emissive;
    float emissive_strength;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float alpha_cutoff;
    bool unlit;
    float4 base_color_uv[2];
    float4 metallic_roughness_uv[2];
    float4 normal_uv[2];
    float4 occlusion_uv[2];
    float4 emissive_uv[2];
};

[[vk::binding(1, 1)]] Texture2D base_color_texture;
[[vk::binding(2, 1)]] SamplerState base_color_sampler;
[[vk::binding(3, 1)]] Texture2D metallic_roughness_texture;
[[vk::binding(4, 1)]] SamplerState metallic_roughness_sampler;
[[vk::binding(5, 1)]] Texture2D normal_texture;
[[vk::binding(6, 1)]] SamplerState normal_sampler;
[[vk::binding(7, 1)]] Texture2D occlusion_texture;
[[vk::binding(8, 1)]] SamplerState occlusion_sampler;
[[vk::binding(9, 1)]] Texture2D emissive_texture;
[[vk::binding(10, 1)]] SamplerState emissive_sampler;

#define SAMPLE(slot) slot##_texture.Sample(slot##_sampler, slot_uv(input, slot##_uv))

Surface evaluate_surface(SurfaceInput input) {
    float4 color = base_color * input.color * SAMPLE(base_color);
    float4 finish = SAMPLE(metallic_roughness);

    Surface surface;
    surface.base_color = color.rgb;
    surface.alpha = color.a;
    surface.metallic = metallic * finish.b;
    surface.roughness = roughness * finish.g;
    surface.normal = unpack_normal(SAMPLE(normal), normal_scale);
    surface.emissive = emissive * emissive_strength * SAMPLE(emissive).rgb;
    surface.occlusion = lerp(1, SAMPLE(occlusion).r, occlusion_strength);
    surface.alpha_cutoff = alpha_cutoff;
    surface.unlit = unlit;
    return surface;
}

#include "surface_stages.hlsli"
