// The encoders of BC1, BC3, BC4 and BC5, whose blocks are made of a colour part and channel parts.
#include "processors/texture/blocks/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "processors/texture/blocks/bc1_to_bc5_encode.cpp"
#include <hwy/foreach_target.h>

#include "processors/texture/blocks/bc1.h"
#include "processors/texture/blocks/bc1_color-inl.h"
#include "processors/texture/blocks/bc4.h"
#include "processors/texture/blocks/bc4_channel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::bc1_to_bc5::HWY_NAMESPACE {
namespace {

using enum Channels;

void write_bc1(const PixelRows& image, EncodeQuality quality, std::span<std::uint8_t> blocks) {
    const Plan& plan = color_plans[std::size_t(quality)];
    encode_runs(image, blocks, [&](const Run& run) HWY_ATTR -> std::array<Part, 1> {
        return {encode_color(load_channels<red_green>(run), load_channels<blue_alpha>(run),
                             NoHoles(), true, plan)};
    });
}

void write_bc1_cutout(const PixelRows& image, EncodeQuality quality,
                      std::span<std::uint8_t> blocks) {
    const Plan& plan = color_plans[std::size_t(quality)];
    encode_runs(image, blocks, [&](const Run& run) HWY_ATTR -> std::array<Part, 1> {
        return {encode_cutout(load_channels<red_green>(run), load_channels<blue_alpha>(run), plan)};
    });
}

void write_bc3(const PixelRows& image, EncodeQuality quality, std::span<std::uint8_t> blocks) {
    const Plan& color_plan = color_plans[std::size_t(quality)];
    const Plan& alpha_plan = channel_plans[std::size_t(quality)];
    encode_runs(image, blocks, [&](const Run& run) HWY_ATTR -> std::array<Part, 2> {
        const Plane bytes = load_channels<blue_alpha>(run);
        return {encode_channel(channel_of<1>(bytes), alpha_plan),
                encode_color(load_channels<red_green>(run), bytes, NoHoles(), false, color_plan)};
    });
}

void write_bc4(const PixelRows& image, EncodeQuality quality, std::span<std::uint8_t> blocks) {
    const Plan& plan = channel_plans[std::size_t(quality)];
    encode_runs(image, blocks, [&](const Run& run) HWY_ATTR -> std::array<Part, 1> {
        return {encode_channel(channel_of<0>(load_channels<red_green>(run)), plan)};
    });
}

void write_bc5(const PixelRows& image, EncodeQuality quality, std::span<std::uint8_t> blocks) {
    const Plan& plan = channel_plans[std::size_t(quality)];
    encode_runs(image, blocks, [&](const Run& run) HWY_ATTR -> std::array<Part, 2> {
        const Plane bytes = load_channels<red_green>(run);
        return {encode_channel(channel_of<0>(bytes), plan),
                encode_channel(channel_of<1>(bytes), plan)};
    });
}

} // namespace
} // namespace galley::bc1_to_bc5::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace galley {
namespace bc1_to_bc5 {

HWY_EXPORT(write_bc1);
HWY_EXPORT(write_bc1_cutout);
HWY_EXPORT(write_bc3);
HWY_EXPORT(write_bc4);
HWY_EXPORT(write_bc5);

} // namespace bc1_to_bc5

using namespace bc1_to_bc5;

void encode_bc1(const PixelRows& image, EncodeQuality quality, std::span<std::uint8_t> blocks) {
    HWY_DYNAMIC_DISPATCH(write_bc1)(image, quality, blocks);
}

void encode_bc1_cutout(const PixelRows& image, EncodeQuality quality,
                       std::span<std::uint8_t> blocks) {
    HWY_DYNAMIC_DISPATCH(write_bc1_cutout)(image, quality, blocks);
}

void encode_bc3(const PixelRows& image, EncodeQuality quality, std::span<std::uint8_t> blocks) {
    HWY_DYNAMIC_DISPATCH(write_bc3)(image, quality, blocks);
}

void encode_bc4(const PixelRows& image, EncodeQuality quality, std::span<std::uint8_t> blocks) {
    HWY_DYNAMIC_DISPATCH(write_bc4)(image, quality, blocks);
}

void encode_bc5(const PixelRows& image, EncodeQuality quality, std::span<std::uint8_t> blocks) {
    HWY_DYNAMIC_DISPATCH(write_bc5)(image, quality, blocks);
}

} // namespace galley
#endif
