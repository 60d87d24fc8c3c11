// From a PNG file's inflated scanlines to pixels.

#pragma once

#include "processors/texture/images/png_file.h"
#include "processors/texture/images/samples.h"

#include <array>

namespace galley {

/// How a file spells its pixels.
struct PngPixels {
    PngColor color = PngColor::rgba;
    std::uint32_t bits = 8; ///< of one sample

    Palette palette = blank_palette();

    /// The samples of the one colour that is transparent. A grey level is there three times.
    std::optional<std::array<std::uint16_t, 3>> key = {};

    [[nodiscard]] std::uint32_t samples_per_pixel() const;
    [[nodiscard]] std::uint32_t bits_per_pixel() const { return bits * samples_per_pixel(); }

    /// The bytes that `count` pixels take, without the filter's byte.
    [[nodiscard]] std::size_t row_size(std::uint32_t count) const {
        return (std::size_t{count} * bits_per_pixel() + 7) / 8;
    }
};

/// The functions below touch up to this many bytes past the end of each scanline.
inline constexpr std::size_t png_row_slack = 16;

/// Undoes `filter` on `size` bytes, of which `step` make a pixel. `above` is the last result, or
/// zeros. `out` may overlap `filtered` if it starts `png_row_slack` bytes before it, or more. False
/// if there is no such filter.
[[nodiscard]] bool unfilter_png_row(std::uint8_t filter, const std::uint8_t* filtered,
                                    const std::uint8_t* above, std::size_t size, std::size_t step,
                                    std::uint8_t* out);

/// Turns `count` pixels of an unfiltered scanline into RGBA of `depth`, and writes them to every
/// `spacing`th pixel of `out`.
void expand_png_row(const PngPixels& pixels, const std::uint8_t* row, std::uint32_t count,
                    Depth depth, std::uint32_t spacing, std::uint8_t* out);

} // namespace galley
