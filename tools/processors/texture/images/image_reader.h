// What the readers of all formats share. A new format is one `ImageReader` and one row in the table
// of image_file.cpp.

#pragma once

#include "processors/texture/images/image_file.h"

namespace galley {

/// One kind of file.
struct ImageReader {
    /// See `read_image_header`.
    Result<ImageHeader> (*read_header)(Bytes head);

    /// Called only when the header has been read and its size is acceptable. The caller rounds the
    /// result to `options.deepest` if that is still to do, and makes floats finite.
    Result<DecodedImage> (*decode)(Bytes file, const DecodeOptions& options);
};

/// The big-endian value at `from`.
template <class T>
[[nodiscard]] T load_big_endian(const std::uint8_t* from) {
    T value = 0;
    for (std::size_t at = 0; at < sizeof(T); ++at) value = static_cast<T>(value << 8 | from[at]);
    return value;
}

} // namespace galley
