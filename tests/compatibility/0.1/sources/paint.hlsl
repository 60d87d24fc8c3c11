#pragma galley flags WET

[[vk::binding(0, 1)]] cbuffer Material { float4 tint; float gloss; };
[[vk::binding(1, 1)]] Texture2D grain_texture;
[[vk::binding(2, 1)]] SamplerState grain_sampler;

float4 VSMain(float4 at : POSITION) : SV_Position { return at; }

float4 PSMain() : SV_Target {
    float4 color = tint * grain_texture.Sample(grain_sampler, 0);
#if WET
    color *= gloss;
#endif
    return color;
}
