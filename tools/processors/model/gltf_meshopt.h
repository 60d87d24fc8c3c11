// Buffer views under EXT_meshopt_compression and KHR_meshopt_compression.

#pragma once

#include "processors/model/gltf_json.h"

namespace galley {

/// The object of either extension in a buffer view; absent if it has neither.
[[nodiscard]] JsonValue meshopt_extension(JsonValue view);

/// What `compressed` holds: `count` elements of `byteStride` bytes, by the keys of `extension`.
/// Nothing if it is at fault.
[[nodiscard]] std::optional<Buffer> decode_meshopt(JsonValue extension, Bytes compressed);

/// The version of the decoder behind it.
[[nodiscard]] std::string meshopt_decoder_version();

} // namespace galley
