#pragma once

#include "processors/texture/images/image_reader.h"
#include "processors/texture/images/stored_image.h"

namespace galley {

/// Reads 8-bit grey, YCbCr, RGB, CMYK and YCCK files, and turns them as their EXIF data says.
extern const ImageReader jpeg_reader;

/// The library behind `jpeg_reader`, with its version.
[[nodiscard]] std::string jpeg_library();

/// What the segments before the first scan say.
struct JpegHeader {
    ImageHeader image;
    Orientation orientation;
};

/// See `ImageReader::read_header`.
[[nodiscard]] Result<JpegHeader> read_jpeg_header(Bytes head);

} // namespace galley
