#pragma once

#include <galley/formats/texture.h>

namespace galley {

/// Numbers of the Khronos Data Format Specification.
namespace dfd {

enum ColorModel : std::uint8_t {
    rgbsda = 1,
    bc1a = 128,
    bc3 = 130,
    bc4 = 131,
    bc5 = 132,
    bc6h = 133,
    bc7 = 134,
    astc = 162,
};

// A sample's channel. The first of each colour model is 0, whatever that calls it.
inline constexpr std::uint8_t bc1a_alpha_present = 1;
inline constexpr std::uint8_t alpha = 15;

// Bits that may be added to it.
inline constexpr std::uint8_t linear_qualifier = 0x10;
inline constexpr std::uint8_t signed_qualifier = 0x40;
inline constexpr std::uint8_t float_qualifier = 0x80;

constexpr std::uint8_t signed_float(std::uint8_t channel) {
    return channel | signed_qualifier | float_qualifier;
}

} // namespace dfd

/// What Galley, Vulkan and the Khronos Data Format Specification say of a pixel format.
struct PixelFormatFacts {
    PixelFormat format;
    std::string_view name;
    TexelBlock block;
    std::uint8_t channel_count;
    std::uint32_t vulkan_linear;
    std::uint32_t vulkan_srgb; ///< 0 if there is none that every GPU has
    dfd::ColorModel color_model;
    std::uint8_t sample_count;           ///< a block is this many samples of equal size
    std::array<std::uint8_t, 4> samples; ///< the channel of each, with its qualifiers
};

/// In the order of `PixelFormat`.
// clang-format off
inline constexpr PixelFormatFacts pixel_formats[] = {
    {PixelFormat::r8,      "r8",      {1, 1, 1},  1, 9,   0,   dfd::rgbsda, 1, {0}},
    {PixelFormat::rg8,     "rg8",     {1, 1, 2},  2, 16,  0,   dfd::rgbsda, 2, {0, 1}},
    {PixelFormat::rgba8,   "rgba8",   {1, 1, 4},  4, 37,  43,  dfd::rgbsda, 4, {0, 1, 2, dfd::alpha}},
    {PixelFormat::r16,     "r16",     {1, 1, 2},  1, 70,  0,   dfd::rgbsda, 1, {0}},
    {PixelFormat::rgba16f, "rgba16f", {1, 1, 8},  4, 97,  0,   dfd::rgbsda, 4,
     {dfd::signed_float(0), dfd::signed_float(1), dfd::signed_float(2), dfd::signed_float(dfd::alpha)}},
    {PixelFormat::bc1,     "bc1",     {4, 4, 8},  3, 133, 134, dfd::bc1a,   1, {dfd::bc1a_alpha_present}},
    {PixelFormat::bc3,     "bc3",     {4, 4, 16}, 4, 137, 138, dfd::bc3,    2, {dfd::alpha, 0}},
    {PixelFormat::bc4,     "bc4",     {4, 4, 8},  1, 139, 0,   dfd::bc4,    1, {0}},
    {PixelFormat::bc5,     "bc5",     {4, 4, 16}, 2, 141, 0,   dfd::bc5,    2, {0, 1}},
    {PixelFormat::bc6h,    "bc6h",    {4, 4, 16}, 3, 143, 0,   dfd::bc6h,   1, {dfd::float_qualifier}},
    {PixelFormat::bc7,     "bc7",     {4, 4, 16}, 4, 145, 146, dfd::bc7,    1, {0}},
    {PixelFormat::astc4x4, "astc4x4", {4, 4, 16}, 4, 157, 158, dfd::astc,   1, {0}},
    {PixelFormat::astc6x6, "astc6x6", {6, 6, 16}, 4, 165, 166, dfd::astc,   1, {0}},
    {PixelFormat::astc8x8, "astc8x8", {8, 8, 16}, 4, 171, 172, dfd::astc,   1, {0}},
};
// clang-format on

[[nodiscard]] constexpr const PixelFormatFacts& facts_of(PixelFormat format) {
    return pixel_formats[static_cast<std::size_t>(format)];
}

} // namespace galley
