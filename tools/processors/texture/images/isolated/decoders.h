// The decoders that stand on OpenEXR and libtiff. Those libraries bring a dozen more with them, so
// only a worker program links this layer.

#pragma once

#include "processors/texture/images/isolated_readers.h"

namespace galley {

/// Each is an `ImageReader::decode`.
[[nodiscard]] Result<DecodedImage> decode_exr(Bytes file, const DecodeOptions& options);
[[nodiscard]] Result<DecodedImage> decode_tiff(Bytes bytes, const DecodeOptions& options);

/// What a worker gives to `provide_decoders`.
inline constexpr IsolatedDecoders isolated_decoders = {decode_exr, decode_tiff};

} // namespace galley
