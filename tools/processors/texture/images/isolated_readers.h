// TIFF and OpenEXR. Their headers are read here, in any process, so that a size is refused and
// memory is estimated without a worker. Their pixels need the layer `isolated/`.

#pragma once

#include "processors/texture/images/image_reader.h"

namespace galley {

inline constexpr ImageErrors exr_errors = {"OpenEXR"};
inline constexpr ImageErrors tiff_errors = {"TIFF"};

/// Until `provide_decoders` is called, their `decode` gives `pending`.
extern const ImageReader exr_reader;
extern const ImageReader tiff_reader;

/// Each is an `ImageReader::decode`.
struct IsolatedDecoders {
    decltype(ImageReader::decode) exr;
    decltype(ImageReader::decode) tiff;
};

/// For the whole process; call it before any thread decodes.
void provide_decoders(const IsolatedDecoders& decoders);

/// The libraries that the decoders were built with, their versions, and the class of this CPU.
[[nodiscard]] std::string isolated_libraries();

} // namespace galley
