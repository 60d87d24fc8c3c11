#pragma once

#include <cstdint>

namespace galley {

/// A part of a payload.
struct ByteRange {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;

    friend bool operator==(ByteRange, ByteRange) = default;
};

} // namespace galley
