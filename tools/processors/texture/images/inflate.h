#pragma once

#include <galley/core/bytes.h>

#include <optional>

namespace galley {

/// The most bytes that one byte of a stream stands for: deflate needs two bits for its longest
/// match, of 258 bytes.
inline constexpr std::uint32_t most_inflation = 1032;

/// Expands a zlib stream into the start of `out`, and gives the bytes written. Nothing if it is
/// damaged or does not fit.
[[nodiscard]] std::optional<std::size_t> inflate(Bytes stream, std::span<std::uint8_t> out);

} // namespace galley
