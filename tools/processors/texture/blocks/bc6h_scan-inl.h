// Where on its axis a line should start and end.
//
// A subset has about as many pixels as indices, so some placings of the indices lie much closer to
// the pixels than chance has it, and least squares finds only the nearest. Many placings are
// therefore rated, in one dimension and on pairs of 16-bit integers, where each costs little.
#if defined(GALLEY_BC6H_SCAN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_BC6H_SCAN_INL_H
#undef GALLEY_BC6H_SCAN_INL_H
#else
#define GALLEY_BC6H_SCAN_INL_H
#endif

#include "processors/texture/blocks/bc6h_line-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::bc6h::HWY_NAMESPACE {

/// How far to move the two ends of the covered span outwards, in steps of an index.
struct Stretch {
    float low;
    float high;
};

/// However many are taken from its start, this list covers its square evenly: it steps by the
/// inverse powers of the plastic number, which are to a plane what the golden ratio is to a line.
inline constexpr auto stretches = [] {
    constexpr float least = -0.6f;
    constexpr float most = 1.2f;
    std::array<Stretch, max_stretches> all = {};
    for (unsigned n = 0; n < max_stretches; ++n) {
        const auto stretch = [n](unsigned step) {
            return least + (most - least) * float((32768 + (n + 1) * step) % 65536) / 65536;
        };
        all[n] = {stretch(49472), stretch(37345)};
    }
    return all;
}();

template <unsigned Subsets>
HWY_INLINE Spans<Subsets> stretched(Spans<Subsets> spans, Stretch by) {
    for (Span& span : spans) {
        const Float step = (span.high - span.low) * floats(1.0f / last_index(Subsets));
        span = {span.low - step * floats(by.low), span.high + step * floats(by.high)};
    }
    return spans;
}

/// A projection as integers: each subset's covered span runs from 0 to `length`.
template <unsigned Subsets>
class Scan {
public:
    HWY_INLINE Scan(const Block<Subsets>& block, const Projection<Subsets>& projection) {
        std::array<Float, Subsets> lows;
        for (unsigned s = 0; s < Subsets; ++s) {
            lows[s] = projection.covered[s].low;
            scales_[s] = floats(length) / (projection.covered[s].high - lows[s] + floats(tiny));
            shares_[s] = floats(1) / block.subsets[s].size;
        }
        places_ = plane_of([&](unsigned i) HWY_ATTR {
            return low_bits((projection.along[i] - block.of(i, lows)) * block.of(i, scales_));
        });
        Plane first = places_;
        if constexpr (Subsets == 2) {
            in_second_ = plane_of([&](unsigned i) HWY_ATTR {
                return hn::VecFromMask(int_tag, hn::RebindMask(int_tag, block.in_second[i]));
            });
            for (unsigned i = 0; i < pairs; ++i) first[i] = hn::AndNot(in_second_[i], first[i]);
            mean_places_[1] = (sum(places_) - sum(first)) * shares_[1];
        }
        mean_places_[0] = sum(first) * shares_[0];
    }

    /// For each subset, the span of least squares for the best of the first `count` stretches.
    [[nodiscard]] HWY_INLINE Spans<Subsets> best_spans(unsigned count) const {
        std::array<Float, Subsets> most = {}; // of the scatter that a line explains
        std::array<Float, Subsets> slopes = {};
        std::array<Float, Subsets> mean_weights = {};
        for (const Stretch stretch : std::span(stretches).first(count)) {
            const std::array<Sums, Subsets> sums = weigh(stretch);
            for (unsigned s = 0; s < Subsets; ++s) {
                const Float weights = to_float(pair_dot(sums[s].weights, both(1)));
                const Float mean = weights * shares_[s];
                const Float scatter = to_float(sums[s].squares) - weights * mean;
                const Float covariance = to_float(sums[s].products) - weights * mean_places_[s];
                const Float slope = covariance / hn::Max(scatter, floats(1));
                const Float explained = slope * covariance;
                slopes[s] = pick(explained > most[s], slope, slopes[s]);
                mean_weights[s] = pick(explained > most[s], mean, mean_weights[s]);
                most[s] = hn::Max(most[s], explained);
            }
        }
        Spans<Subsets> spans;
        for (unsigned s = 0; s < Subsets; ++s) {
            const Float slope = slopes[s] / scales_[s];
            spans[s] = {hn::Neg(slope * mean_weights[s]), slope * (floats(64) - mean_weights[s])};
        }
        return spans;
    }

private:
    /// Sixteen places must add up within 16 bits, and at least one of them is 0.
    static constexpr float length = 2048;

    /// Over a subset, with weights in 64ths.
    struct Sums {
        Pair weights;
        Int squares;
        Int products; ///< of weight and place
    };

    /// The low 16 bits of `value(pixel)`.
    template <class Value>
    HWY_INLINE static Plane plane_of(Value value) {
        Plane plane;
        for (unsigned i = 0; i < pairs; ++i) {
            plane[i] = hn::InterleaveEven(pair_tag, hn::BitCast(pair_tag, value(i)),
                                          hn::BitCast(pair_tag, value(i + pairs)));
        }
        return plane;
    }

    [[nodiscard]] HWY_INLINE std::array<Sums, Subsets> weigh(Stretch by) const {
        constexpr int last = last_index(Subsets);
        const Pair offset = both(static_cast<int>(by.low * (length / last)));
        const Pair factor =
            both(static_cast<int>(32768 / length * last * last / (last + by.low + by.high)));
        std::array<Sums, Subsets> sums = {};
        for (unsigned i = 0; i < pairs; ++i) {
            const Pair index = hn::Clamp(scaled(places_[i] + offset, factor), both(0), both(last));
            Pair weight = scaled(hn::ShiftLeft<6>(index), both(32768 / last));
            for (unsigned s = 0; s < Subsets; ++s) {
                if (s == 1) weight &= in_second_[i];
                sums[s].weights += weight;
                sums[s].squares += pair_dot(weight, weight);
                sums[s].products += pair_dot(weight, places_[i]);
            }
        }
        if constexpr (Subsets == 2) {
            sums[0].weights -= sums[1].weights;
            sums[0].squares -= sums[1].squares;
            sums[0].products -= sums[1].products;
        }
        return sums;
    }

    Plane places_;
    Plane in_second_;
    std::array<Float, Subsets> scales_; ///< from the axis to places
    std::array<Float, Subsets> shares_; ///< one over the size
    std::array<Float, Subsets> mean_places_;
};

} // namespace galley::bc6h::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
