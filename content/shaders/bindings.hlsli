// What a renderer gives the built-in shaders. Descriptor sets go by how often they change:
//
//   0  the frame
//   1  the material, whose bindings are its shader's own choice
//   2  the object
//
// Space is right-handed and in metres. A matrix lies in memory as `galley::Matrix4` does.

#ifndef GALLEY_BINDINGS_HLSLI
#define GALLEY_BINDINGS_HLSLI

// The values of `galley::LightKind`.
static const uint directional_light = 0;
static const uint point_light = 1;
static const uint spot_light = 2;

// 64 bytes, in the units of glTF's punctual lights.
struct Light {
    float3 position;
    float range;      // 0 is no limit
    float3 direction; // in which it shines; of unit length
    uint kind;
    float3 color;
    float intensity;  // in lux if it is directional, and otherwise in candela
    float cos_inner;  // of a spot's two angles, which are measured from its direction
    float cos_outer;
    float2 padding;
};

struct Frame {
    float4x4 world_to_clip;
    float3 camera_position;
    float time;     // in seconds
    float3 ambient; // the light that comes from every direction
    uint light_count;
};

// A stored value stands for `stored * scale + bias`, as `galley::VertexAttribute` says.
struct Object {
    float4x4 to_world;
    float4 position_scale; // w is not read
    float4 position_bias;
    float4 uv_scale; // of the first UV set in xy, and of the second in zw
    float4 uv_bias;
};

struct Joint {
    float4x4 pose; // from the mesh's own space to that which `to_world` starts from
};

[[vk::binding(0, 0)]] ConstantBuffer<Frame> frame;
[[vk::binding(1, 0)]] StructuredBuffer<Light> lights;

[[vk::binding(0, 2)]] ConstantBuffer<Object> object;
[[vk::binding(1, 2)]] StructuredBuffer<Joint> joints; // read only if SKINNED

#endif
