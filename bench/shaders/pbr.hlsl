// A forward metallic-roughness shader of the usual kind. Each flag changes the pixel stage's code.

#pragma galley flags ALPHA_TEST CLEARCOAT EMISSIVE FOG IBL NORMAL_MAP PARALLAX SHADOWS

#include "pbr_lighting.hlsli"

cbuffer Material : register(b0, space1) {
    float4 base_color;
    float3 emissive_color;
    float metallic;
    float roughness;
    float occlusion_strength;
    float normal_scale;
    float alpha_cutoff;
    float clearcoat;
    float clearcoat_roughness;
    float parallax_depth;
};

Texture2D base_color_map : register(t0, space1);
Texture2D metallic_roughness_map : register(t1, space1);
Texture2D normal_map : register(t2, space1);
Texture2D emissive_map : register(t3, space1);
Texture2D<float> height_map : register(t4, space1);
SamplerState material_sampler : register(s0, space1);

struct Interpolants {
    float4 position : SV_Position;
    float3 world : POSITION;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float2 uv : TEXCOORD0;
};

float3x3 tangent_frame(Interpolants input) {
    float3 normal = normalize(input.normal);
    float3 tangent = normalize(input.tangent.xyz - normal * dot(normal, input.tangent.xyz));
    return float3x3(tangent, cross(normal, tangent) * input.tangent.w, normal);
}

// Marches along the view ray until it is under the height field.
float2 parallax_uv(float2 uv, float3 view) {
    float steps = lerp(32.0, 8.0, saturate(view.z));
    float2 stride = view.xy / max(view.z, 0.1) * parallax_depth / steps;
    float2 dx = ddx(uv);
    float2 dy = ddy(uv);
    float depth = 0;
    float before = 0;
    float gap = 1 - height_map.SampleGrad(material_sampler, uv, dx, dy);
    [loop] for (int i = 0; i < 32 && gap > 0; ++i) {
        uv -= stride;
        depth += 1 / steps;
        before = gap;
        gap = 1 - height_map.SampleGrad(material_sampler, uv, dx, dy) - depth;
    }
    return uv + stride * gap / min(gap - before, -1e-5);
}

float4 PSMain(Interpolants input, bool front : SV_IsFrontFace) : SV_Target {
    float3x3 frame = tangent_frame(input);
    float3 view = normalize(camera_position - input.world);
    float2 uv = input.uv;
#if PARALLAX
    uv = parallax_uv(uv, mul(frame, view));
#endif
    float4 base = base_color * base_color_map.Sample(material_sampler, uv);
#if ALPHA_TEST
    clip(base.a - alpha_cutoff);
#endif
    float3 packed = metallic_roughness_map.Sample(material_sampler, uv).rgb;
    float metal = metallic * packed.b;

    Surface surface;
    surface.world = input.world;
    surface.view = view;
    surface.coat_normal = front ? frame[2] : -frame[2];
    surface.normal = surface.coat_normal;
#if NORMAL_MAP
    float2 bump = (normal_map.Sample(material_sampler, uv).xy * 2 - 1) * normal_scale;
    float3 bumped = normalize(mul(float3(bump, sqrt(saturate(1 - dot(bump, bump)))), frame));
    surface.normal = front ? bumped : -bumped;
#endif
    surface.diffuse = base.rgb * (1 - metal);
    surface.f0 = lerp(0.04, base.rgb, metal);
    surface.roughness = filtered_roughness(surface.normal, roughness * packed.g);
    surface.occlusion = lerp(1, packed.r, occlusion_strength);
    surface.coat = clearcoat;
    surface.coat_roughness = clamp(clearcoat_roughness, 0.045, 1);

    float3 color = sun_light(surface) + local_lights(surface, input.position);
    color += ambient_light(surface);
#if EMISSIVE
    color += emissive_color * emissive_map.Sample(material_sampler, uv).rgb;
#endif
#if FOG
    color = apply_fog(color, input.world, view);
#endif
    return float4(tone_map(color * exposure), base.a);
}
