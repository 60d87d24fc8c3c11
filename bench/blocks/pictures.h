#pragma once

#include <galley/core/bytes.h>

#include <string>
#include <vector>

namespace galley::bench {

/// An image to encode. Its sides are multiples of 4, since the peers take no other.
struct Picture {
    std::string name;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    bool is_hdr = false;
    bool is_opaque = true;
    Buffer pixels; ///< RGBA: halves if it is HDR, and else bytes

    [[nodiscard]] std::size_t pixel_count() const { return std::size_t{width} * height; }
};

/// The images directly in `folder`, by name, cropped to whole blocks.
[[nodiscard]] std::vector<Picture> read_pictures(const std::string& folder);

} // namespace galley::bench
