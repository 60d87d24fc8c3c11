// Image files, told apart by their content.
//
// TIFF and OpenEXR are decoded by large libraries that only galley-worker links. In any other
// process such a file gives the error `pending`. A processor returns that error with its code, as
// it does after `Context::require`, and the engine runs it again in a worker.

#pragma once

#include <galley/core/diagnostic.h>

#include "processors/texture/images/image.h"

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

    /// How many pictures of this size it holds: the layers and faces of a DDS or KTX2 file.
    std::uint32_t pictures = 1;

    /// Of one picture.
    [[nodiscard]] std::uint64_t pixel_count() const { return std::uint64_t{width} * height; }

    /// Whether a file of `size` bytes is too short for what this claims.
    [[nodiscard]] bool outgrows(std::uint64_t size) const {
        return pixel_count() / pixels_per_byte > size / pictures;
    }
};

/// What a caller wants of a file.
struct DecodeOptions {
    std::uint32_t side_limit = 32768; ///< `limits.image_side`

    /// With `u8`, channels of 16 bits are rounded to 8. Floats always stay floats.
    Depth deepest = Depth::u16;

    /// Whether colour that the file stores multiplied by alpha stays so, as it must where the
    /// channels are unrelated data. Otherwise it is divided by alpha.
    bool keep_premultiplied = false;
};

/// A picture, and what the file's author should hear about it.
struct DecodedImage {
    Image image;
    std::vector<Diagnostic> warnings = {};
};

/// The header of the image file that starts with `head`. The error is `not_found` if `head` ends
/// before the header does.
[[nodiscard]] Result<ImageHeader> read_image_header(Bytes head);

/// The picture in `file`, upright, with its values as they are stored: no gamma or profile is
/// applied. Of a DDS or KTX2 file it is the first; `TextureFile` gives them all. `file` may be
/// untrusted: a damaged one is an error, and a size past the limit, or past what the file can hold,
/// is refused before anything is allocated.
[[nodiscard]] Result<DecodedImage> decode_image(Bytes file, const DecodeOptions& options);

/// The extensions that make a file an image, in lower case.
[[nodiscard]] std::vector<std::string_view> image_extensions();

/// The libraries that shape decoded pixels, with their versions, for `Handler::libraries`.
[[nodiscard]] std::string image_libraries();

} // namespace galley
