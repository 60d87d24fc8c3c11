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

    /// Light in fixed point has its bin above this many bits, and its place in the bin in them.
    static constexpr unsigned place_bits = 16;
    static constexpr float fixed_one = bin_count << place_bits;

    std::array<float, 256> linear; ///< of each code
    std::array<float, 256> alpha;  ///< of each code; a load is quicker than a conversion

    /// Added to light of this bin, it leaves the code above `place_bits`: the sum carries into the
    /// next code just where the boundary lies. So no second look-up has to wait for the first.
    std::array<std::uint32_t, bin_count + 1> offset;
};

extern const SrgbTables srgb_tables;

[[nodiscard]] inline float srgb_to_linear(std::uint8_t code) {
    return srgb_tables.linear[code];
}

/// The light of each 16-bit code. The table is made when it is first asked for.
[[nodiscard]] std::span<const float> srgb16_to_linear();

/// The nearest code. `light` is from 0 to `SrgbTables::fixed_one`.
[[nodiscard]] inline std::uint8_t fixed_to_srgb(std::uint32_t light) {
    const std::uint32_t sum = light + srgb_tables.offset[light >> SrgbTables::place_bits];
    return static_cast<std::uint8_t>(sum >> SrgbTables::place_bits);
}

/// The nearest code. `light` is from 0 to 1.
[[nodiscard]] inline std::uint8_t linear_to_srgb(float light) {
    return fixed_to_srgb(static_cast<std::uint32_t>(light * SrgbTables::fixed_one));
}

} // namespace galley
