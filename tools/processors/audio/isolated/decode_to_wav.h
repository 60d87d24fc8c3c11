#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

namespace galley {

/// The worker's part of `export_audio`: an `AUD` payload that is not PCM, as a WAV file. That has
/// 16 bits, unless the sound is lossless and has more.
[[nodiscard]] Result<Buffer> decode_to_wav(Bytes payload);

} // namespace galley
