// Clustered lights, cascaded shadows, image-based light, fog and tone mapping.

#pragma once

static const float pi = 3.14159265;

cbuffer Frame : register(b0) {
    float4x4 shadow_matrices[4];
    float4 cascade_ends;
    float4 irradiance[9];
    float3 camera_position;
    float exposure;
    float3 sun_direction;
    float shadow_texel;
    float3 sun_color;
    float environment_mips;
    float3 fog_color;
    float fog_density;
    float3 ambient_color;
    float fog_falloff;
    uint3 cluster_counts;
    float cluster_pixels;
    float2 cluster_depth;
};

struct Light {
    float3 position;
    float inverse_range;
    float3 color;
    float cone_scale;
    float3 direction;
    float cone_offset;
};

StructuredBuffer<Light> lights : register(t0);
StructuredBuffer<uint2> clusters : register(t1);
StructuredBuffer<uint> light_indices : register(t2);
Texture2DArray<float> shadow_map : register(t3);
TextureCube environment_map : register(t4);
Texture2D<float2> brdf_table : register(t5);
SamplerComparisonState shadow_sampler : register(s0);
SamplerState clamp_sampler : register(s1);

struct Surface {
    float3 world;
    float3 view;
    float3 normal;
    float3 coat_normal;
    float3 diffuse;
    float3 f0;
    float roughness;
    float occlusion;
    float coat;
    float coat_roughness;
};

float pow5(float x) {
    float square = x * x;
    return square * square * x;
}

float3 fresnel(float3 f0, float cosine) {
    return f0 + (1 - f0) * pow5(1 - cosine);
}

float distribution(float n_h, float alpha) {
    float a2 = alpha * alpha;
    float d = n_h * n_h * (a2 - 1) + 1;
    return a2 / (pi * d * d);
}

float visibility(float n_v, float n_l, float alpha) {
    float a2 = alpha * alpha;
    float v = n_l * sqrt(n_v * n_v * (1 - a2) + a2);
    float l = n_v * sqrt(n_l * n_l * (1 - a2) + a2);
    return 0.5 / max(v + l, 1e-5);
}

// Widens the lobe where the normal changes within a pixel, against sparkle.
float filtered_roughness(float3 normal, float perceptual) {
    float3 dx = ddx(normal);
    float3 dy = ddy(normal);
    float variance = min(0.3 * (dot(dx, dx) + dot(dy, dy)), 0.2);
    float alpha = perceptual * perceptual;
    return clamp(sqrt(sqrt(alpha * alpha + variance)), 0.045, 1);
}

float3 reflected(Surface s, float3 light) {
    float3 halfway = normalize(s.view + light);
    float n_v = abs(dot(s.normal, s.view)) + 1e-5;
    float n_l = saturate(dot(s.normal, light));
    float v_h = saturate(dot(s.view, halfway));
    float alpha = s.roughness * s.roughness;
    float3 f = fresnel(s.f0, v_h);
    float n_h = saturate(dot(s.normal, halfway));
    float lobe = distribution(n_h, alpha) * visibility(n_v, n_l, alpha);
    float3 result = ((1 - f) * s.diffuse / pi + f * lobe) * n_l;
#if CLEARCOAT
    float coat_f = fresnel(0.04, v_h).x * s.coat;
    float coat_d = distribution(saturate(dot(s.coat_normal, halfway)),
                                s.coat_roughness * s.coat_roughness);
    result = result * (1 - coat_f) +
             coat_f * coat_d * 0.25 / max(v_h * v_h, 1e-4) * saturate(dot(s.coat_normal, light));
#endif
    return result;
}

float sun_shadow(float3 world, float3 normal) {
    float range = length(world - camera_position);
    if (range > cascade_ends.w) return 1;
    uint cascade = (uint)dot(float3(range > cascade_ends.xyz), 1);
    float3 offset = normal * shadow_texel * (1 + cascade);
    float4 place = mul(shadow_matrices[cascade], float4(world + offset, 1));
    float lit = 0;
    [unroll] for (int tap = 0; tap < 9; ++tap) {
        float2 uv = place.xy + float2(tap % 3 - 1, tap / 3 - 1) * shadow_texel;
        lit += shadow_map.SampleCmpLevelZero(shadow_sampler, float3(uv, cascade), place.z);
    }
    return lit / 9;
}

float3 sun_light(Surface s) {
    float3 light = sun_color * reflected(s, sun_direction);
#if SHADOWS
    light *= sun_shadow(s.world, s.coat_normal);
#endif
    return light;
}

float attenuation(Light light, float3 offset, float3 direction) {
    float square = dot(offset, offset);
    float ratio = square * light.inverse_range * light.inverse_range;
    float window = saturate(1 - ratio * ratio);
    float cone = saturate(dot(-direction, light.direction) * light.cone_scale + light.cone_offset);
    return window * window * cone * cone / max(square, 1e-4);
}

float3 local_lights(Surface s, float4 pixel) {
    float slice = max(log2(pixel.w) * cluster_depth.x + cluster_depth.y, 0);
    uint3 cell = min(uint3(pixel.xy / cluster_pixels, slice), cluster_counts - 1);
    uint2 run = clusters[cell.x + cluster_counts.x * (cell.y + cluster_counts.y * cell.z)];
    float3 sum = 0;
    [loop] for (uint i = 0; i < run.y; ++i) {
        Light light = lights[light_indices[run.x + i]];
        float3 offset = light.position - s.world;
        float3 direction = normalize(offset);
        float strength = attenuation(light, offset, direction);
        if (strength <= 0) continue;
        sum += light.color * strength * reflected(s, direction);
    }
    return sum;
}

float3 harmonics(float3 n) {
    return max(0, irradiance[0].rgb + irradiance[1].rgb * n.y + irradiance[2].rgb * n.z +
                  irradiance[3].rgb * n.x + irradiance[4].rgb * n.x * n.y +
                  irradiance[5].rgb * n.y * n.z + irradiance[6].rgb * (3 * n.z * n.z - 1) +
                  irradiance[7].rgb * n.z * n.x + irradiance[8].rgb * (n.x * n.x - n.y * n.y));
}

float3 environment(float3 view, float3 normal, float perceptual) {
    float3 ray = lerp(reflect(-view, normal), normal, perceptual * perceptual);
    return environment_map.SampleLevel(clamp_sampler, ray, perceptual * environment_mips).rgb;
}

float3 ambient_light(Surface s) {
#if IBL
    float n_v = saturate(dot(s.normal, s.view));
    float2 table = brdf_table.SampleLevel(clamp_sampler, float2(n_v, s.roughness), 0);
    float3 single = s.f0 * table.x + table.y;
    float3 energy = 1 + s.f0 * (1 / (table.x + table.y) - 1);
    float horizon = saturate(pow(n_v + s.occlusion, exp2(-16 * s.roughness - 1)) - 1 + s.occlusion);
    float3 light = harmonics(s.normal) * s.diffuse * (1 - single) * s.occlusion +
                   environment(s.view, s.normal, s.roughness) * single * energy * horizon;
#if CLEARCOAT
    float coat_f = fresnel(0.04, saturate(dot(s.coat_normal, s.view))).x * s.coat;
    light = lerp(light, environment(s.view, s.coat_normal, s.coat_roughness), coat_f);
#endif
    return light;
#else
    return ambient_color * (s.diffuse + s.f0) * s.occlusion;
#endif
}

float3 apply_fog(float3 color, float3 world, float3 view) {
    float rise = (world.y - camera_position.y) * fog_falloff;
    float thinning = abs(rise) > 1e-3 ? (1 - exp(-rise)) / rise : 1;
    float density = fog_density * exp(-camera_position.y * fog_falloff) * thinning;
    float3 glow = sun_color * pow(saturate(dot(-view, sun_direction)), 8);
    return lerp(fog_color + glow, color, exp(-density * length(world - camera_position)));
}

float3 tone_map(float3 color) {
    float peak = max(color.r, max(color.g, color.b));
    if (peak < 0.76) return color;
    float compressed = 1 - 0.0576 / (peak - 0.52);
    float whitening = 1 - 1 / (0.15 * (peak - compressed) + 1);
    return lerp(color * compressed / peak, compressed, whitening);
}
