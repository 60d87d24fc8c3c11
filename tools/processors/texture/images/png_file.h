#pragma once

#include "processors/texture/images/image_reader.h"

namespace galley {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";

/// Reads every colour type and depth, with or without interlacing and transparency keys.
extern const ImageReader png_reader;

/// A PNG file's colour type.
enum class PngColor : std::uint8_t { grey = 0, rgb = 2, palette = 3, grey_alpha = 4, rgba = 6 };

/// A PNG file of `samples`: rows without padding, top first, in the machine's byte order. `color`
/// is not `palette`.
[[nodiscard]] Buffer write_png(Bytes samples, std::uint32_t width, std::uint32_t height,
                               PngColor color, Depth depth);

} // namespace galley
