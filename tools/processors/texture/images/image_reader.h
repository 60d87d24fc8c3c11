// What the readers of all formats share. A new format is one `ImageReader` and one row in the table
// of image_file.cpp.

#pragma once

#include <galley/core/text.h>

#include "processors/texture/images/image_file.h"

namespace galley {

/// One kind of file.
struct ImageReader {
    /// See `read_image_header`.
    Result<ImageHeader> (*read_header)(Bytes head);

    /// Called only when the header has been read and its size is acceptable.
    Result<DecodedImage> (*decode)(Bytes file, const DecodeOptions& options);
};

/// Refuses a size that is past `side_limit`, or more than `file_size` bytes can hold.
[[nodiscard]] Result<void> check_size(const ImageHeader& header, std::size_t file_size,
                                      std::uint32_t side_limit);

/// The error of a header that was read from the whole file, so that no more bytes will come.
[[nodiscard]] Error as_final(Error error);

/// Words the errors of one format.
struct ImageErrors {
    std::string_view format;

    /// The file contradicts itself or its format.
    template <class... Pieces>
    [[nodiscard]] Error damaged(const Pieces&... cause) const {
        return {ErrorCode::invalid, concat("the ", format, " image is damaged: ", cause...)};
    }

    /// The file ends too early.
    template <class... Pieces>
    [[nodiscard]] Error truncated(const Pieces&... cause) const {
        return {ErrorCode::invalid, concat("the ", format, " image is truncated: ", cause...)};
    }

    /// The same for `read_header`, which may have been given only the file's start.
    [[nodiscard]] Error short_header() const {
        return {ErrorCode::not_found, truncated("it ends within its header").message};
    }

    /// The file is sound, and has a feature that is not read. `what` starts with a verb.
    template <class... Pieces>
    [[nodiscard]] Error unsupported(const Pieces&... what) const {
        return {ErrorCode::unsupported, concat("the ", format, " image ", what...)};
    }
};

/// A warning about the whole image.
[[nodiscard]] inline Diagnostic image_warning(std::string message) {
    return {.severity = Severity::warning, .message = std::move(message)};
}

/// The big-endian value at `from`.
template <class T>
[[nodiscard]] T load_big_endian(const std::uint8_t* from) {
    T value = 0;
    for (std::size_t at = 0; at < sizeof(T); ++at) value = static_cast<T>(value << 8 | from[at]);
    return value;
}

} // namespace galley
