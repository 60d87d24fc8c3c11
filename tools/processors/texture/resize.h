#pragma once

#include "processors/texture/images/image.h"

namespace galley {

/// What a filter must know of the pixels that it averages. 16 bits are always linear and
/// never `by_alpha`, and floats are never sRGB.
struct Filtering {
    enum class Space : std::uint8_t {
        linear,
        srgb,    ///< averaged as light
        normals, ///< vectors, brought back to unit length
    };

    Space space = Space::linear;
    bool by_alpha = false; ///< a pixel's colour counts as much as it is opaque
    bool wrap = false;     ///< the image tiles; otherwise it ends at its edges
};

/// `source` scaled down to `width` x `height`. The bytes depend on neither the CPU nor `jobs`.
/// Under `by_alpha`, the colour of a pixel that comes out wholly transparent means nothing.
/// Floats are kept within the range of a half.
[[nodiscard]] Image resize(const Image& source, std::uint32_t width, std::uint32_t height,
                           Filtering filtering, JobSystem& jobs);

} // namespace galley
