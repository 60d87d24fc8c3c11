// The sRGB transfer function, by tables that the compiler makes from the four operations alone.
// libm's pow would round differently from one CPU to the next.

#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace galley {

struct SrgbTables {
    /// Codes lie at least 1/3295 apart in linear light, so no bin holds two boundaries.
    static constexpr std::uint32_t bin_count = 4096;

    std::array<float, 256> linear;                  ///< of each code
    std::array<float, 256> boundary;                ///< between each code and the next
    std::array<std::uint8_t, bin_count + 1> lowest; ///< the code at the start of each bin
};

extern const SrgbTables srgb_tables;

[[nodiscard]] inline float srgb_to_linear(std::uint8_t code) {
    return srgb_tables.linear[code];
}

/// The light of each 16-bit code. The table is made when it is first asked for.
[[nodiscard]] std::span<const float> srgb16_to_linear();

/// The nearest code. `light` is from 0 to 1.
[[nodiscard]] inline std::uint8_t linear_to_srgb(float light) {
    const auto bin = static_cast<std::uint16_t>(light * SrgbTables::bin_count);
    const std::uint8_t code = srgb_tables.lowest[bin];
    return static_cast<std::uint8_t>(code + static_cast<int>(light >= srgb_tables.boundary[code]));
}

} // namespace galley
