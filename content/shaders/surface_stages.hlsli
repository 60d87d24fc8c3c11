// The vertex and pixel stages of a surface shader. Include it after `evaluate_surface`.
//
// SKINNED is the renderer's choice, by the mesh. ALPHA_MASK follows the material's blend mode.

#ifndef GALLEY_SURFACE_STAGES_HLSLI
#define GALLEY_SURFACE_STAGES_HLSLI

#pragma galley flags ALPHA_MASK SKINNED

#include "lighting.hlsli"

// For an attribute that a mesh lacks, a renderer binds one value with a stride of 0: white for the
// colour, and otherwise zeros.
struct Vertex {
    [[vk::location(0)]] float3 position : POSITION;
    [[vk::location(1)]] float3 normal : NORMAL;
    [[vk::location(2)]] float4 tangent : TANGENT;
    [[vk::location(3)]] float2 uv0 : TEXCOORD0;
    [[vk::location(4)]] float2 uv1 : TEXCOORD1;
    [[vk::location(5)]] float4 color : COLOR0;
#ifdef SKINNED
    [[vk::location(6)]] uint4 joints : BLENDINDICES0;
    [[vk::location(7)]] float4 weights : BLENDWEIGHT0;
#endif
};

struct Varyings {
    float4 clip : SV_Position;
    [[vk::location(0)]] float3 position : POSITION0;
    [[vk::location(1)]] float3 normal : NORMAL;
    [[vk::location(2)]] float4 tangent : TANGENT;
    [[vk::location(3)]] float4 uv : TEXCOORD0;
    [[vk::location(4)]] float4 color : COLOR0;
};

float3 unit_or_zero(float3 direction) {
    return direction * rsqrt(max(dot(direction, direction), 1e-36));
}

Varyings VSMain(Vertex vertex) {
    float4x4 to_world = object.to_world;
#ifdef SKINNED
    // Weights are zeros in a part that is not skinned. With a second set they sum to less than 1.
    float total = dot(vertex.weights, float4(1, 1, 1, 1));
    if (total > 0) {
        float4 weights = vertex.weights / total;
        to_world = mul(to_world, joints[vertex.joints.x].pose * weights.x +
                                 joints[vertex.joints.y].pose * weights.y +
                                 joints[vertex.joints.z].pose * weights.z +
                                 joints[vertex.joints.w].pose * weights.w);
    }
#endif
    // The cofactors are the inverse transpose times the determinant, which a mirror makes negative.
    float3x3 axes = (float3x3)to_world;
    float3x3 cofactors = float3x3(cross(axes[1], axes[2]), cross(axes[2], axes[0]),
                                  cross(axes[0], axes[1]));
    float handedness = dot(axes[0], cofactors[0]) < 0 ? -1 : 1;

    Varyings output;
    float3 position = vertex.position * object.position_scale.xyz + object.position_bias.xyz;
    output.position = mul(to_world, float4(position, 1)).xyz;
    output.clip = mul(frame.world_to_clip, float4(output.position, 1));
    output.normal = unit_or_zero(mul(cofactors, vertex.normal)) * handedness;
    output.tangent = float4(unit_or_zero(mul(axes, vertex.tangent.xyz)),
                            vertex.tangent.w * handedness);
    output.uv = float4(vertex.uv0, vertex.uv1) * object.uv_scale + object.uv_bias;
    output.color = vertex.color;
    return output;
}

float4 PSMain(Varyings pixel, bool is_front : SV_IsFrontFace) : SV_Target0 {
    float side = is_front ? 1 : -1;
    float3 normal = unit_or_zero(pixel.normal);
    float3 tangent = unit_or_zero(pixel.tangent.xyz);

    SurfaceInput input;
    input.uv0 = pixel.uv.xy;
    input.uv1 = pixel.uv.zw;
    input.color = pixel.color;
    input.position = pixel.position;
    input.normal = normal * side;
    input.tangent = tangent * side;
    input.bitangent = cross(normal, tangent) * (pixel.tangent.w < 0 ? -side : side);
    input.view = unit_or_zero(frame.camera_position - pixel.position);
    input.time = frame.time;

    Surface surface = evaluate_surface(input);
#ifdef ALPHA_MASK
    if (surface.alpha < surface.alpha_cutoff) discard;
#endif
    return float4(shade(input, surface), surface.alpha);
}

#endif
