// A delta makes one run of bytes out of another, its base. It is not compressed itself: its three
// parts keep like with like, so that the compressor behind it does well. Numbers are LEB128.
//
//   steps        after their size in bytes. Each takes some literals, then some of the base:
//                { count of literals, length * 2 + is_near, jump in zigzag }
//   literals     after their count
//   differences  the rest: for each byte of a near step, what to add to the base's
//
// A jump counts from where the base would be read if the literals had replaced as many of its
// bytes, so it is zero all through an edit in place. Near steps are for offsets, indices and
// quantised values that have all changed by a little: their differences repeat, and they do not.

#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

namespace galley {

/// Fills all of `into`, and touches nothing else, whatever `delta` holds. A delta that would make
/// more or fewer bytes is an error; one made for another base of the same size is not noticed.
[[nodiscard]] Result<void> apply_delta(Bytes base, Bytes delta, std::span<std::uint8_t> into);

/// `number` as one that is small if it is near zero.
[[nodiscard]] constexpr std::uint64_t to_zigzag(std::uint64_t number) {
    return (number << 1) ^ (0 - (number >> 63));
}

/// The inverse of `to_zigzag`.
[[nodiscard]] constexpr std::uint64_t from_zigzag(std::uint64_t number) {
    return (number >> 1) ^ (0 - (number & 1));
}

} // namespace galley
