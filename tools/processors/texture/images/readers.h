// The readers that have nothing else to declare. docs/images.md says what each one takes.

#pragma once

#include "processors/texture/images/image_reader.h"

namespace galley {

extern const ImageReader bmp_reader;
extern const ImageReader hdr_reader;
extern const ImageReader psd_reader;
extern const ImageReader tga_reader;
extern const ImageReader webp_reader;

/// TGA has no magic number, but few other files start with a header that makes sense as one.
[[nodiscard]] bool looks_like_tga(Bytes head);

/// The library behind `webp_reader`, with its version.
[[nodiscard]] std::string webp_library();

} // namespace galley
