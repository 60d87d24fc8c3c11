#include "processors/texture/images/srgb.h"

#include <algorithm>
#include <vector>

namespace galley {
namespace {

/// By Newton's method, which comes down from 1 without overshooting. `x` is from 0.008 to 1.1.
constexpr double fifth_root(double x) {
    double root = 1;
    for (int step = 0; step < 12; ++step) root = (4 * root + x / (root * root * root * root)) / 5;
    return root;
}

constexpr float light_of(double code) {
    const double value = code / 255;
    if (value <= 0.04045) return static_cast<float>(value / 12.92);
    const double base = (value + 0.055) / 1.055;
    return static_cast<float>(base * base * fifth_root(base * base)); // to the power of 2.4
}

/// The least light, in fixed point, that is nearer to the next code.
constexpr std::uint32_t boundary_after(std::uint32_t code) {
    return static_cast<std::uint32_t>(light_of(code + 0.5) * SrgbTables::fixed_one);
}

constexpr SrgbTables make_tables() {
    SrgbTables tables = {};
    for (std::uint32_t code = 0; code < 256; ++code) {
        tables.linear[code] = light_of(code);
        tables.alpha[code] = static_cast<float>(code) * (1 / 255.0F);
    }
    constexpr std::uint32_t bin_size = 1U << SrgbTables::place_bits;
    std::uint32_t code = 0;
    std::uint32_t boundary = boundary_after(code);
    for (std::uint32_t bin = 0; bin <= SrgbTables::bin_count; ++bin) {
        const std::uint32_t start = bin * bin_size;
        if (start >= boundary) boundary = boundary_after(++code);
        tables.offset[bin] = (code + 1) * bin_size - std::min(boundary, start + bin_size);
    }
    return tables;
}

} // namespace

constinit const SrgbTables srgb_tables = make_tables();

std::span<const float> srgb16_to_linear() {
    static const std::vector<float> table = [] {
        std::vector<float> light(std::size_t{1} << 16);
        for (std::uint32_t code = 0; code < light.size(); ++code)
            light[code] = light_of(code / 257.0);
        return light;
    }();
    return table;
}

} // namespace galley
