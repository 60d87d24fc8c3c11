// Image files, told apart by their content. A new kind is one `ImageReader` and one row in the
// table of image_file.cpp.

#pragma once

#include <galley/core/result.h>

#include "processors/texture/image.h"

namespace galley {

/// What a file says of itself before its pixels.
struct ImageHeader {
    std::uint32_t width = 0; ///< as stored, before any turning
    std::uint32_t height = 0;
    Depth depth = Depth::u8;

    /// The most pixels that a whole file of this kind can hold in each of its bytes.
    std::uint32_t pixels_per_byte = 0;

    /// The most bytes a pixel that the decoder holds besides the image and a copy of the file.
    std::uint32_t scratch_per_pixel = 0;

    [[nodiscard]] std::uint64_t pixel_count() const { return std::uint64_t{width} * height; }

    /// Whether a file of `size` bytes is too short for what this claims.
    [[nodiscard]] bool outgrows(std::uint64_t size) const {
        return pixel_count() / pixels_per_byte > size;
    }
};

/// One kind of file.
struct ImageReader {
    /// `head` is the file or a start of it. The error is `not_found` if it ends before the header.
    Result<ImageHeader> (*read_header)(Bytes head);

    /// Called only when the header has been read and its size is acceptable.
    Result<Image> (*decode)(Bytes file, Depth deepest);
};

/// The header of the image file that starts with `head`. See `ImageReader::read_header`.
[[nodiscard]] Result<ImageHeader> read_image_header(Bytes head);

/// The picture in `file`, upright, with its values as they are stored: no gamma or profile is
/// applied. Channels deeper than `deepest` are rounded to it. `file` may be untrusted: a damaged
/// one is an error, and a side past `side_limit` is refused before anything is allocated.
[[nodiscard]] Result<Image> decode_image(Bytes file, std::uint32_t side_limit, Depth deepest);

/// The big-endian value at `from`.
template <class T>
[[nodiscard]] T load_big_endian(const std::uint8_t* from) {
    T value = 0;
    for (std::size_t at = 0; at < sizeof(T); ++at) value = static_cast<T>(value << 8 | from[at]);
    return value;
}

} // namespace galley
