#include "processors/animation/track_fit.h"

#include <galley_internal/formats/animation_keys.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace galley {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// The share of a tolerance that rounding may take at worst. The rest is for dropping keys.
constexpr double rounding_share = 0.4;
/// The same where no key is dropped.
constexpr double dense_rounding_share = 0.95;

constexpr Float4 AnimationKey::* parts[] = {&AnimationKey::value, &AnimationKey::incoming,
                                            &AnimationKey::outgoing};

/// Endless where floats have overflowed.
double distance(const Float4& a, const Float4& b) {
    double sum = 0;
    for (std::size_t i = 0; i < 4; ++i) sum += (double{a[i]} - b[i]) * (double{a[i]} - b[i]);
    return std::isnan(sum) ? endless : std::sqrt(sum);
}

/// No quaternion of a cubic track between these keys is shorter, before it is normalised.
double least_length(const AnimationKey& from, const AnimationKey& to) {
    const auto handles = handles_between(from, to);
    const Float4 middle =
        unit_rotation(cubic_key_between(from, to, (from.time + to.time) / 2).value);
    return std::min({dot(from.value, middle), dot(handles[0], middle), dot(handles[1], middle),
                     dot(to.value, middle)});
}

/// The most that a distance between stored values can mean for `FittedTrack::error`.
double gain_of(const SourceTrack& track) {
    if (track.kind.property != TrackProperty::rotation) return 1;
    constexpr double quaternion_to_point = 2.02; // with room for terms of second order
    double least = 1;
    for (std::size_t i = 1; i < track.keys.size(); ++i) {
        const AnimationKey from = track.as_read(track.keys[i - 1]);
        const AnimationKey to = track.as_read(track.keys[i]);
        if (track.kind.interpolation == Interpolation::cubic) {
            least = std::min(least, least_length(from, to));
        } else if (track.kind.interpolation == Interpolation::linear) {
            least = std::min(least, std::sqrt((1 + dot(from.value, to.value)) / 2));
        }
    }
    return least > 0 ? quaternion_to_point / least : endless;
}

/// Scales rotations so that one component is the same in all, if one stays far enough from 0.
void level_largest_component(std::vector<AnimationKey>& keys) {
    Float4 least = {1, 1, 1, 1};
    for (AnimationKey& key : keys) {
        key.value = unit_rotation(key.value);
        for (std::size_t i = 0; i < 4; ++i) {
            least[i] = std::min(least[i], keys[0].value[i] < 0 ? -key.value[i] : key.value[i]);
        }
    }
    const auto largest = static_cast<std::size_t>(std::ranges::max_element(least) - least.begin());
    if (least[largest] < 0.25F) return;
    for (AnimationKey& key : keys) {
        const float divisor = std::abs(key.value[largest]);
        for (float& component : key.value) component /= divisor;
    }
}

/// The coarsest grid over `low` to `high`, both included, whose step is at most `step`.
KeyGrid grid_over(float low, float high, double step) {
    const double range = double{high} - low;
    if (range <= step / 2) return {low, 0, 0};
    const double steps = std::ceil(range / step);
    if (!(steps < 1U << KeyGrid::most_bits)) return {};
    const auto bits = static_cast<std::uint8_t>(std::bit_width(static_cast<std::uint32_t>(steps)));
    return {low, static_cast<float>(range / ((1U << bits) - 1)), bits};
}

/// All keys of `track`, with grids that move no value by more than `tolerance`.
FittedTrack rounded(const SourceTrack& track, double tolerance) {
    FittedTrack fitted = {track.keys};
    if (track.kind.property == TrackProperty::rotation && tolerance > 0 &&
        track.kind.interpolation != Interpolation::cubic) {
        level_largest_component(fitted.keys);
    }
    double longest_gap = 0;
    for (std::size_t i = 1; i < track.keys.size(); ++i) {
        longest_gap = std::max<double>(longest_gap, track.keys[i].time - track.keys[i - 1].time);
    }
    const double step = 2 * tolerance / std::sqrt(width_of(track.kind.property));
    for (std::size_t part = 0; part < std::size(parts); ++part) {
        for (std::size_t i = 0; i < 4; ++i) {
            const auto column = [&](const AnimationKey& key) { return (key.*parts[part])[i]; };
            const auto [low, high] = std::ranges::minmax(fitted.keys, {}, column);
            fitted.grids[part][i] =
                grid_over(column(low), column(high), part == 0 ? step : step / longest_gap);
        }
    }
    return fitted;
}

/// A track's keys beside their rounded forms, both as a view gives them.
class Comparison {
public:
    Comparison(const SourceTrack& track, const FittedTrack& fitted) : kind_(track.kind) {
        for (std::size_t k = 0; k < track.keys.size(); ++k) {
            AnimationKey key = fitted.keys[k];
            for (std::size_t part = 0; part < std::size(parts); ++part) {
                for (std::size_t i = 0; i < 4; ++i) {
                    float& number = (key.*parts[part])[i];
                    number = fitted.grids[part][i].number_of(fitted.grids[part][i].code_of(number));
                }
            }
            source_.push_back(track.as_read(track.keys[k]));
            rounded_.push_back(track.as_read(key));
        }
    }

    /// The distance from the source if no key is kept between these two.
    [[nodiscard]] double error(std::size_t first, std::size_t last) const {
        const AnimationKey& from = rounded_[first];
        const AnimationKey& to = rounded_[last];
        if (kind_.property == TrackProperty::rotation && last > first + 1 &&
            kind_.interpolation == Interpolation::linear && dot(from.value, to.value) < 0) {
            return endless; // over half a turn
        }
        double worst = distance(from.value, source_[first].value);
        AnimationKey before = from;
        for (std::size_t i = first + 1; i <= last; ++i) {
            const AnimationKey key = i == last ? to : key_between(from, to, source_[i].time);
            worst = std::max(worst, distance(key.value, source_[i].value));
            if (kind_.interpolation == Interpolation::cubic) {
                const auto ours = handles_between(before, key);
                const auto theirs = handles_between(source_[i - 1], source_[i]);
                worst =
                    std::max({worst, distance(ours[0], theirs[0]), distance(ours[1], theirs[1])});
            }
            before = key;
        }
        return worst;
    }

    /// A far key that `first` reaches within `tolerance`; at least the next. Doubling and then
    /// halving keeps a long, even stretch from costing the square of its length.
    [[nodiscard]] std::size_t reach(std::size_t first, double tolerance) const {
        std::size_t good = first + 1;
        std::size_t bad = source_.size();
        while (good + 1 < bad) {
            const std::size_t tried = bad == source_.size() ? std::min(2 * good - first, bad - 1)
                                                            : good + (bad - good) / 2;
            (error(first, tried) <= tolerance ? good : bad) = tried;
        }
        return good;
    }

private:
    [[nodiscard]] AnimationKey key_between(const AnimationKey& from, const AnimationKey& to,
                                           float time) const {
        if (kind_.interpolation == Interpolation::cubic) return cubic_key_between(from, to, time);
        return {time, value_between(kind_, from, to, time)};
    }

    AnimationTrack kind_;
    std::vector<AnimationKey> source_, rounded_;
};

/// `fitted` without the keys that it can spare within `tolerance`, if there is one. Its error is
/// still a distance between values.
FittedTrack thinned(const SourceTrack& track, FittedTrack fitted, std::optional<double> tolerance) {
    const Comparison comparison(track, fitted);
    std::size_t kept = 1;
    for (std::size_t first = 0; first + 1 < fitted.keys.size();) {
        const std::size_t last = tolerance ? comparison.reach(first, *tolerance) : first + 1;
        fitted.error = std::max(fitted.error, comparison.error(first, last));
        fitted.keys[kept++] = fitted.keys[last];
        first = last;
    }
    fitted.keys.resize(kept);
    return fitted;
}

/// Of a key's row, without the index of its time.
std::size_t bits_of(const FittedTrack& fitted) {
    std::size_t bits = 0;
    for (const auto& part : fitted.grids) {
        for (const KeyGrid& grid : part) bits += grid.bits;
    }
    return bits;
}

} // namespace

FittedTrack held_still(const SourceTrack& track) {
    FittedTrack fitted = {{track.keys[0]}};
    const Float4 value = track.as_read(track.keys[0]).value;
    for (const Float4& point : track.hull()) {
        fitted.error = std::max(fitted.error, distance(point, value));
    }
    if (fitted.error > 0) fitted.error *= gain_of(track);
    return fitted;
}

FittedTrack fit_track(const SourceTrack& track, double tolerance, std::size_t clip_times) {
    const double gain = gain_of(track);
    const double allowed = tolerance / gain;
    FittedTrack best = thinned(track, rounded(track, rounding_share * allowed), allowed);
    // Near the precision of floats, a grid may miss by more than half its step.
    if (best.error > allowed) best = thinned(track, rounded(track, 0), allowed);
    if (best.error > allowed) best = {track.keys};

    // With a key at every time of the clip, a track need not say which times it has.
    if (track.keys.size() == clip_times) {
        FittedTrack dense = rounded(track, dense_rounding_share * allowed);
        const auto index_bits = static_cast<std::size_t>(std::bit_width(clip_times - 1));
        if (clip_times * bits_of(dense) < best.keys.size() * (bits_of(best) + index_bits)) {
            dense = thinned(track, std::move(dense), std::nullopt);
            if (dense.error <= allowed) best = std::move(dense);
        }
    }
    if (best.error > 0) best.error *= gain;
    return best;
}

} // namespace galley
