// IEEE 754 half-precision numbers: a sign, 5 bits of exponent and 10 of fraction. The conversions
// use integers and exact operations alone, so they are the same on every CPU.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace galley {

/// The bits of a half-precision number.
using Half = std::uint16_t;

inline constexpr Half half_one = 0x3c00;
inline constexpr Half half_max = 0x7bff; ///< 65504
inline constexpr Half half_infinity = 0x7c00;
inline constexpr Half half_sign = 0x8000;

/// The nearest finite half, with ties to even. So what lies beyond ±65504 stops there, where IEEE
/// would go on to infinity. NaN gives zero.
[[nodiscard]] constexpr Half to_half(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t sign = (bits >> 16) & half_sign;
    const std::uint32_t magnitude = bits & 0x7fff'ffff;
    if (magnitude > 0x7f80'0000) return 0;

    constexpr std::uint32_t rebias = (127 - 15) << 23;
    const bool is_normal = magnitude >= rebias + (1 << 23);
    const std::uint32_t wide = is_normal ? magnitude - rebias : (magnitude & 0x7f'ffff) | 1 << 23;
    const std::uint32_t dropped = is_normal ? 13 : std::min(126 - (magnitude >> 23), 25u);
    const std::uint32_t odd = (wide >> dropped) & 1;
    const std::uint32_t rounded = (wide + (1u << (dropped - 1)) - 1 + odd) >> dropped;
    return static_cast<Half>(sign | std::min<std::uint32_t>(rounded, half_max));
}

/// The value of any half, exactly. Infinities and NaNs stay what they are.
[[nodiscard]] constexpr float from_half(Half half) {
    const std::uint32_t magnitude = half & 0x7fffu;
    const std::uint32_t rebias = (magnitude >= half_infinity ? 255u - 31 : 127u - 15) << 23;
    const float value = magnitude < 0x400 ? static_cast<float>(magnitude) * 0x1p-24f
                                          : std::bit_cast<float>((magnitude << 13) + rebias);
    return (half & half_sign) != 0 ? -value : value;
}

} // namespace galley
