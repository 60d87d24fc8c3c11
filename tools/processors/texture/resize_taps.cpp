#include "processors/texture/resize_taps.h"

#include <algorithm>
#include <cmath>

namespace galley::resizing {
namespace {

double weight_at(Kernel kernel, double distance) {
    const double x = std::abs(distance);
    if (kernel == Kernel::tent) return std::max(1 - x, 0.0);
    if (x < 1) return (21 * x - 36) * x * x + 16;
    return x < 2 ? ((36 - 7 * x) * x - 60) * x + 32 : 0;
}

Taps taps_of(const Axis& axis, std::uint32_t index) {
    if (axis.from == axis.to) return {static_cast<std::int32_t>(index), {1}};
    const double ratio = static_cast<double>(axis.from) / axis.to;
    const double centre = (index + 0.5) * ratio - 0.5;
    Taps taps = {static_cast<std::int32_t>(std::floor(centre - 2 * ratio)) + 1, {}};
    std::array<double, most_taps> weights;
    const std::uint32_t count = axis.tap_count();
    double total = 0;
    for (std::uint32_t tap = 0; tap < count; ++tap)
        total += weights[tap] = weight_at(axis.kernel, (taps.first - centre + tap) / ratio);
    for (std::uint32_t tap = 0; tap < count; ++tap)
        taps.weights[tap] = static_cast<float>(weights[tap] / total);
    return taps;
}

} // namespace

void Axis::fill(std::uint32_t first, std::span<Taps> out) const {
    for (std::uint32_t at = 0; at < out.size(); ++at) {
        const bool repeats = at > 0 && from == 2 * to;
        out[at] =
            repeats ? Taps{out[at - 1].first + 2, out[0].weights} : taps_of(*this, first + at);
    }
}

} // namespace galley::resizing
