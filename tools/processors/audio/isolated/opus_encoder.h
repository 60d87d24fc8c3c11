#pragma once

#include "processors/audio/samples.h"

namespace galley {

/// An `AUD` payload of `sound`, whose rate is that of Opus. `bitrate` is in kbit/s a channel, and
/// `chunk_frames` is rounded to whole packets.
[[nodiscard]] Result<Buffer> encode_opus(const Samples& sound, std::uint32_t bitrate,
                                         std::uint64_t chunk_frames);

} // namespace galley
