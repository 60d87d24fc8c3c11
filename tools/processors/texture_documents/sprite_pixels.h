// What is done to the pixels of one sprite. Images may be of any depth.

#pragma once

#include "processors/texture/images/image.h"
#include "processors/texture_documents/rectangle_packer.h"

namespace galley {

/// In bytes.
[[nodiscard]] constexpr std::size_t pixel_size(Depth depth) {
    return 4 * static_cast<std::size_t>(depth);
}

/// A part of an image.
struct Rectangle {
    Corner corner;
    Extent size;
};

/// The least rectangle that holds every pixel whose alpha is not zero; all zeros if there is none.
[[nodiscard]] Rectangle visible_part(const Image& image);

/// An image that is transparent black throughout.
[[nodiscard]] Image blank_image(Extent size, Depth depth);

/// Copies `part` of `source` to `corner` of `result`, which has the same depth.
void copy_part(const Image& source, const Rectangle& part, Image& result, Corner corner);

/// Fills the rest of `outer` with the nearest pixels of `inner`, which lies within it.
void extrude(Image& image, const Rectangle& inner, const Rectangle& outer);

} // namespace galley
