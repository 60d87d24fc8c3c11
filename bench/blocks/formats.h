#pragma once

#include "blocks/pictures.h"
#include "processors/texture/blocks/blocks.h"

#include <functional>

namespace galley::bench {

/// One encoder at one preset, ours or a peer's.
struct Encoder {
    std::string name; ///< the format, the encoder and the preset, with spaces between
    std::function<void(const Picture& picture, std::span<std::uint8_t> blocks)> encode;
    std::function<void(const Picture& picture)> prepare = {}; ///< comes first, and is not timed
};

/// What one of our qualities must reach.
struct Floor {
    std::string_view quality;
    std::string_view peer; ///< its name and preset
    double speed = 0;      ///< as a multiple of the peer's
    double psnr = 0;       ///< in dB, on the corpus's encoder-bench; 0 for the peer's own
};

/// A block format, and how encoders of it are compared.
struct Format {
    std::string_view name;
    std::size_t block_bytes = 0;
    bool (*takes)(const Picture& picture) = nullptr;
    void (*encode)(const Picture&, EncodeQuality, std::span<std::uint8_t> blocks) = nullptr;
    double (*psnr)(const Picture& picture, Bytes blocks) = nullptr;
    std::vector<Floor> floors;
};

[[nodiscard]] std::vector<Format> block_formats();

} // namespace galley::bench
