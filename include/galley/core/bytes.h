#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace galley {

static_assert(std::endian::native == std::endian::little,
              "cooked data is little-endian and is used in place");

/// Bytes that someone else owns.
using Bytes = std::span<const std::uint8_t>;

/// Owned bytes. They start at a multiple of 16 on every 64-bit system.
using Buffer = std::vector<std::uint8_t>;

/// The bytes of `text`, not copied.
[[nodiscard]] inline Bytes bytes_of(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

/// The bytes of an array of plain values, not copied.
template <class T, std::size_t Extent>
    requires std::is_trivially_copyable_v<T>
[[nodiscard]] Bytes bytes_of(std::span<T, Extent> values) {
    return {reinterpret_cast<const std::uint8_t*>(values.data()), values.size_bytes()};
}

/// `bytes` as characters, neither copied nor checked.
[[nodiscard]] inline std::string_view text_of(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// A copy of `bytes`.
[[nodiscard]] inline Buffer to_buffer(Bytes bytes) {
    return {bytes.begin(), bytes.end()};
}

/// Whether `size` bytes from `offset` lie within `total` bytes. Cannot overflow.
[[nodiscard]] constexpr bool fits(std::uint64_t offset, std::uint64_t size, std::uint64_t total) {
    return offset <= total && size <= total - offset;
}

/// The little-endian value at `from`, which needs no alignment.
template <class T>
    requires std::is_trivially_copyable_v<T>
[[nodiscard]] T load(const std::uint8_t* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

/// Writes `value` little-endian at `to`, which needs no alignment.
template <class T>
    requires std::is_trivially_copyable_v<T>
void store(std::uint8_t* to, const T& value) {
    std::memcpy(to, &value, sizeof value);
}

} // namespace galley
