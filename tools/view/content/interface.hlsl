// The editor's interface. tools/editor/ui/device_screen.cpp fills the constants.

#pragma galley flags LIGHT // the target encodes what it is given

struct Constants {
    float2 scale; // from points to clip space
    uint is_opaque;
};
[[vk::push_constant]] ConstantBuffer<Constants> shown;
[[vk::binding(0, 0)]] Texture2D<float4> picture;
[[vk::binding(1, 0)]] SamplerState sampling;

struct Corner {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
    float4 color : COLOR0;
};

Corner VSMain([[vk::location(0)]] float2 position : POSITION,
              [[vk::location(1)]] float2 uv : TEXCOORD0,
              [[vk::location(2)]] float4 color : COLOR0) {
    Corner corner;
    corner.position = float4(position * shown.scale + float2(-1, 1), 0, 1);
    corner.uv = uv;
    corner.color = color;
    return corner;
}

float3 to_light(float3 srgb) {
    return lerp(srgb / 12.92, pow((srgb + 0.055) / 1.055, 2.4), step(0.04045, srgb));
}

float4 PSMain(Corner corner) : SV_Target {
    float4 texel = picture.SampleLevel(sampling, corner.uv, 0);
    if (shown.is_opaque != 0) texel.a = 1;
    float4 color = corner.color * texel;
#if LIGHT
    color.rgb = to_light(color.rgb);
#endif
    return color;
}
