#include "processors/mesh/vertex_encoding.h"

#include "processors/geometry/placement.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

/// To the nearest whole number, without a call. Beyond 2^51 it is off by far less than a float's
/// precision.
double rounded(double value) {
    constexpr double no_fraction = 0x1.8p52;
    return value + no_fraction - no_fraction;
}

/// A coder turns the component `k` of a value into what is stored, and that back.
template <class Integer>
struct IntegerCoder {
    using Stored = Integer;
    static constexpr double greatest = std::numeric_limits<Integer>::max();
    static constexpr double least = std::is_signed_v<Integer> ? -greatest : 0;

    explicit IntegerCoder(const Channel& channel) : step(channel.step), per_step(1 / step) {
        for (std::size_t k = 0; k < 3; ++k) origin[k] = channel.attribute.bias[k] * per_step;
    }
    [[nodiscard]] Stored encode(float value, std::size_t k) const {
        return static_cast<Stored>(
            std::min(std::max(rounded(value * per_step) - origin[k], least), greatest));
    }
    [[nodiscard]] float decode(Stored stored, std::size_t k) const {
        return static_cast<float>((stored + origin[k]) * step);
    }

    static constexpr auto one = static_cast<Stored>(greatest);
    double step, per_step;
    std::array<double, 4> origin = {};
};

struct HalfCoder {
    using Stored = std::uint16_t;

    explicit HalfCoder(const Channel& /*channel*/) {}
    [[nodiscard]] static Stored encode(float value, std::size_t /*k*/) {
        return meshopt_quantizeHalf(std::clamp(value + 0.F, -65504.F, 65504.F));
    }
    [[nodiscard]] static float decode(Stored stored, std::size_t /*k*/) {
        return meshopt_dequantizeHalf(stored);
    }

    static constexpr Stored one = 0x3C00;
};

/// Adding zero turns -0 into 0, so that equal values have equal bytes.
struct FloatCoder {
    using Stored = float;

    explicit FloatCoder(const Channel& channel) : step(channel.step) {}
    [[nodiscard]] Stored encode(float value, std::size_t /*k*/) const {
        return (step > 0 ? static_cast<float>(rounded(value / step) * step) : value) + 0.F;
    }
    [[nodiscard]] static float decode(Stored stored, std::size_t /*k*/) { return stored; }

    static constexpr Stored one = 1;
    double step;
};

struct Measures {
    double error_squared = 0;
    Bounds bounds;
};

/// Encodes at least one value.
template <class Coder, std::size_t Width>
Measures encode_run(const Channel& channel, std::span<const float> values, std::uint8_t* to) {
    using Stored = typename Coder::Stored;
    constexpr std::size_t count = Width == 3 && sizeof(Stored) < sizeof(float) ? 4 : Width;
    const Coder coder(channel);
    std::array<Stored, count> stored = {};
    stored.back() = Coder::one;
    Float4 low = {}, high = {};
    std::fill_n(low.begin(), Width, std::numeric_limits<float>::max());
    std::fill_n(high.begin(), Width, std::numeric_limits<float>::lowest());
    double worst = 0;
    for (std::size_t i = 0; i < values.size(); i += Width, to += sizeof(stored)) {
        double square = 0;
#pragma GCC unroll 4
        for (std::size_t k = 0; k < Width; ++k) {
            stored[k] = coder.encode(values[i + k], k);
            const float decoded = coder.decode(stored[k], k);
            const double miss = double{decoded} - values[i + k];
            square += miss * miss;
            low[k] = std::min(low[k], decoded);
            high[k] = std::max(high[k], decoded);
        }
        worst = std::max(worst, square);
        std::memcpy(to, stored.data(), sizeof(stored));
    }
    return {worst, {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}}};
}

using Kernel = Measures (*)(const Channel&, std::span<const float>, std::uint8_t*);

template <class Coder>
Kernel kernel_for(std::size_t width) {
    return std::array{encode_run<Coder, 2>, encode_run<Coder, 3>, encode_run<Coder, 4>}[width - 2];
}

Kernel kernel_for(VertexFormat format, std::size_t width) {
    using enum VertexFormat;
    if (format <= float4) return kernel_for<FloatCoder>(width);
    if (format == half2 || format == half4) return kernel_for<HalfCoder>(width);
    if (format == snorm8x4) return kernel_for<IntegerCoder<std::int8_t>>(width);
    if (format == snorm16x4) return kernel_for<IntegerCoder<std::int16_t>>(width);
    if (format == unorm8x4 || format == uint8x4) return encode_run<IntegerCoder<std::uint8_t>, 4>;
    return kernel_for<IntegerCoder<std::uint16_t>>(width);
}

} // namespace

EncodedChannel encode_channel(const ImportedPart& part, const Channel& channel, JobSystem& jobs) {
    const std::size_t count = part.vertex_count(), width = channel.width();
    const std::size_t size = size_of(channel.attribute.format);
    if (count == 0) return {};
    const Kernel encode = kernel_for(channel.attribute.format, width);
    const std::span<const float> values = channel.values_in(part);
    EncodedChannel encoded = {Buffer(count * size)};
    if (values.empty()) {
        const Float4 neutral = channel.neutral();
        encode(channel, std::span(neutral).first(width), encoded.bytes.data());
        for (std::size_t i = size; i < count * size; ++i)
            encoded.bytes[i] = encoded.bytes[i - size];
        return encoded;
    }

    std::vector<Measures> runs((count + mesh_grain - 1) / mesh_grain);
    jobs.parallel_for(count, mesh_grain, [&](std::size_t begin, std::size_t end) {
        runs[begin / mesh_grain] =
            encode(channel, values.subspan(begin * width, (end - begin) * width),
                   &encoded.bytes[begin * size]);
    });
    encoded.bounds = runs[0].bounds;
    for (const Measures& run : runs) {
        encoded.error = std::max(encoded.error, static_cast<float>(std::sqrt(run.error_squared)));
        encoded.bounds = merged(encoded.bounds, run.bounds);
    }
    return encoded;
}

} // namespace galley
