// A payload as it travels: one zstd frame, or its own bytes if that would save next to nothing. So
// it is a frame just if it is shorter than the payload.

#pragma once

#include <galley/core/hash.h>

namespace galley {

/// Compresses it if that saves a sixteenth.
[[nodiscard]] Buffer pack_blob(Buffer payload);

/// The size of the payload that `frame` claims to hold, if it is one.
[[nodiscard]] std::optional<std::uint64_t> claimed_size(Bytes frame);

/// Nothing unless `stored`, which may be untrusted, gives the payload with that hash and size. The
/// result lies in `stored` or at the start of `room`, which grows if it must.
[[nodiscard]] std::optional<Bytes> unpack_blob(Bytes stored, const Digest& hash, std::uint64_t size,
                                               Buffer& room);

} // namespace galley
