// The light that leaves a surface: the BRDF of glTF 2.0 (its appendix B) under the frame's lights.

#ifndef GALLEY_LIGHTING_HLSLI
#define GALLEY_LIGHTING_HLSLI

#include "surface.hlsli"

// Of light that falls straight on the surface.
float3 reflectance(Surface surface) {
    return lerp(float3(0.04, 0.04, 0.04), surface.base_color, surface.metallic);
}

// GGX with the height-correlated Smith term and Schlick's Fresnel, over Lambert.
float3 brdf(Surface surface, float3 normal, float3 view, float3 to_light) {
    const float pi = 3.14159265;
    float3 halfway = (view + to_light) * rsqrt(max(dot(view + to_light, view + to_light), 1e-12));
    float n_l = saturate(dot(normal, to_light));
    float n_v = max(abs(dot(normal, view)), 1e-4);
    float n_h = saturate(dot(normal, halfway));

    // A perfect mirror would show no punctual light at all.
    float roughness = clamp(surface.roughness, 0.045, 1);
    float a2 = roughness * roughness * roughness * roughness;
    float spread = (1 - n_h * n_h) + n_h * n_h * a2;
    float distribution = a2 / (pi * spread * spread);
    float visibility = 0.5 / (n_l * sqrt(a2 + (1 - a2) * n_v * n_v) +
                              n_v * sqrt(a2 + (1 - a2) * n_l * n_l));

    float grazing = pow(saturate(1 - dot(view, halfway)), 5);
    float3 fresnel = lerp(reflectance(surface), float3(1, 1, 1), grazing);
    float diffuse = (1 - surface.metallic) * 0.96 * (1 - grazing) / pi;
    return surface.base_color * diffuse + fresnel * (distribution * visibility);
}

// What `light` sheds on a surface at `position` that faces it.
float3 illuminance(Light light, float3 position, out float3 to_light) {
    float share = 1;
    to_light = -light.direction;
    if (light.kind != directional_light) {
        float3 offset = light.position - position;
        float squared = max(dot(offset, offset), 1e-8);
        to_light = offset * rsqrt(squared);
        float reach = light.range > 0 ? squared / (light.range * light.range) : 0;
        share = saturate(1 - reach * reach) / squared;
    }
    if (light.kind == spot_light) {
        float cone = saturate((dot(light.direction, -to_light) - light.cos_outer) /
                              max(light.cos_inner - light.cos_outer, 1e-3));
        share *= cone * cone;
    }
    return light.color * (light.intensity * share);
}

// Linear, and not yet exposed or tone-mapped.
float3 shade(SurfaceInput input, Surface surface) {
    if (surface.unlit) return surface.base_color;
    surface.metallic = saturate(surface.metallic);
    float3 normal = normal_to_world(input, surface.normal);
    float3 albedo = surface.base_color * ((1 - surface.metallic) * 0.96) + reflectance(surface);
    float3 color = surface.emissive + frame.ambient * albedo * surface.occlusion;
    for (uint i = 0; i < frame.light_count; ++i) {
        float3 to_light;
        float3 arriving = illuminance(lights[i], input.position, to_light);
        color += brdf(surface, normal, input.view, to_light) * arriving *
                 saturate(dot(normal, to_light));
    }
    return color;
}

#endif
