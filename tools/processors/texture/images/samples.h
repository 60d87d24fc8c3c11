// Pixels as TIFF, Photoshop and most older formats have them: a few samples side by side.

#pragma once

#include "processors/texture/images/image.h"

#include <array>
#include <limits>

namespace galley {

/// The value that stands for 1 in a channel of that type.
template <class Channel>
inline constexpr Channel full =
    std::is_integral_v<Channel> ? std::numeric_limits<Channel>::max() : 1;

/// RGBA8 for each index.
using Palette = std::array<std::array<std::uint8_t, 4>, 256>;

/// Opaque black throughout, which is what browsers show for an index past a palette's end.
[[nodiscard]] Palette blank_palette();

/// From `first` to `last` in the even steps that an index of `bits` bits can take.
[[nodiscard]] Palette grey_palette(std::uint32_t bits, std::uint8_t first, std::uint8_t last);

/// Gives each sample of 1, 2, 4 or 8 `bits` a byte. Of each packed byte, the high bits come first.
void unpack_samples(const std::uint8_t* packed, std::uint32_t bits, std::span<std::uint8_t> out);

/// What the first samples of a pixel mean.
enum class ColorModel : std::uint8_t {
    grey,
    grey_ink, ///< 0 is white
    palette,
    rgb,
    cmyk,       ///< 0 is no ink
    cmyk_paper, ///< as Adobe stores it: what the ink leaves
};

/// How many samples make a colour.
[[nodiscard]] std::uint32_t color_count(ColorModel model);

/// Samples in the machine's byte order, those of a pixel together.
struct SampleLayout {
    ColorModel model = ColorModel::rgb;
    std::uint32_t per_pixel = 3; ///< the first after the colour is alpha, and the rest is left out
    Depth depth = Depth::u8;     ///< `u8` for a palette
    Palette palette = {};

    [[nodiscard]] bool has_alpha() const { return per_pixel > color_count(model); }

    /// Writes `count` pixels of `depth`. With four samples a pixel, it may work in place. Without a
    /// profile, each ink takes away its share of the light.
    void to_rgba(const std::uint8_t* samples, std::size_t count, std::uint8_t* out) const;
};

/// For formats whose fourth byte is alpha to some writers and padding to others: makes an image of
/// `u8` opaque if all its alpha is zero.
void ignore_blank_alpha(Image& image);

} // namespace galley
