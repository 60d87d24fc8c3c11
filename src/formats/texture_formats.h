#pragma once

#include <galley/formats/texture.h>

namespace galley {

/// What Galley, Vulkan and the Khronos Data Format Specification say of a pixel format.
struct PixelFormatFacts {
    PixelFormat format;
    std::string_view name;
    TexelBlock block;
    std::uint32_t vulkan_linear;
    std::uint32_t vulkan_srgb; ///< 0 if there is none that every GPU has
    std::uint8_t color_model;
    std::uint8_t sample_count; ///< a block is this many samples of equal size

    [[nodiscard]] constexpr bool compressed() const { return block.width > 1; }
};

inline constexpr std::uint8_t rgbsda_model = 1;
inline constexpr std::uint8_t bc7_model = 134;

/// In the order of `PixelFormat`.
inline constexpr PixelFormatFacts pixel_formats[] = {
    {PixelFormat::r8, "r8", {1, 1, 1}, 9, 0, rgbsda_model, 1},
    {PixelFormat::rg8, "rg8", {1, 1, 2}, 16, 0, rgbsda_model, 2},
    {PixelFormat::rgba8, "rgba8", {1, 1, 4}, 37, 43, rgbsda_model, 4},
    {PixelFormat::r16, "r16", {1, 1, 2}, 70, 0, rgbsda_model, 1},
    {PixelFormat::bc7, "bc7", {4, 4, 16}, 145, 146, bc7_model, 1},
};

[[nodiscard]] constexpr const PixelFormatFacts& facts_of(PixelFormat format) {
    return pixel_formats[static_cast<std::size_t>(format)];
}

} // namespace galley
