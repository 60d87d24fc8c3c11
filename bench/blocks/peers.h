// Other people's encoders, from shared libraries that whoever measures has built. Each exports:
//
//   const char* peer_name(int index);    "bc7 bc7e veryfast", or null past its last encoder
//   void peer_load(int index, const void* rgba, uint32_t width, uint32_t height, int is_opaque);
//   void peer_encode(uint8_t* blocks);   the loaded image, with the loaded encoder
//
// Only `peer_encode` is timed, so a peer may first copy the pixels into the layout that suits it.

#pragma once

#include "blocks/formats.h"

namespace galley::bench {

/// Those of every library in `folder`.
[[nodiscard]] std::vector<Encoder> load_peers(const std::string& folder);

/// The one peer that is packaged, for BC1 to BC5. None if it was not installed at build time.
[[nodiscard]] std::vector<Encoder> stb_encoders();

} // namespace galley::bench
