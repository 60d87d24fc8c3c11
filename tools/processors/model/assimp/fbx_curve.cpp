#include "processors/model/assimp/fbx_curve.h"

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

/// As the SDK's `FbxAnimCurveDef` has them.
enum KeyFlag : std::uint32_t {
    constant = 0x2,
    cubic = 0x8,
    takes_next = 0x100, ///< of a constant key
    user_tangent = 0x400,
    clamps = 0x5000,
    weighted_start = 0x1000000, ///< the next bit is for the end
};

/// Keys closer than this are baked frames, and need none between them.
constexpr double shortest_gap = 1.0 / 20;
constexpr double samples_a_second = 120;
constexpr double most_samples = 1024;

/// How long a jump takes, since our keys may not share a time.
constexpr double jump_seconds = 1e-4;

std::uint32_t bits_of(double whole) {
    constexpr double range = 1ULL << 32U;
    return std::abs(whole) < range ? static_cast<std::uint32_t>(static_cast<std::int64_t>(whole))
                                   : 0;
}

double bezier(double a, double b, double c, double d, double t) {
    const double s = 1 - t;
    return s * s * s * a + 3 * s * t * (s * b + t * c) + t * t * t * d;
}

} // namespace

FbxCurve::FbxCurve(const FbxRecord& record) {
    const std::vector<double>& times = record["KeyTime"].array;
    const std::vector<double>& values = record["KeyValueFloat"].array;
    for (std::size_t i = 0; i < std::min(times.size(), values.size()); ++i) {
        const double seconds = times[i] / fbx_ticks_a_second;
        if (!std::isfinite(seconds) || (i > 0 && seconds < keys_.back().time)) break;
        keys_.push_back({seconds, values[i]});
    }
    read_attributes(record);
    for (std::size_t i = 0; i < keys_.size(); ++i) {
        if ((keys_[i].flags & (cubic | user_tangent)) != cubic) continue;
        keys_[i].slopes[0] = automatic_slope(i);
        if (i > 0) keys_[i - 1].slopes[1] = keys_[i].slopes[0];
    }
}

/// Runs of keys share their flags and four floats: two slopes, two weights of 16 bits, and speeds.
void FbxCurve::read_attributes(const FbxRecord& record) {
    const std::vector<double>& flags = record["KeyAttrFlags"].array;
    const std::vector<double>& data = record["KeyAttrDataFloat"].array;
    const std::vector<double>& counts = record["KeyAttrRefCount"].array;
    auto key = keys_.begin();
    for (std::size_t run = 0; run < std::min({flags.size(), counts.size(), data.size() / 4});
         ++run) {
        // Text has the floats' bits as integers. As a float, the weights are far below one.
        const bool are_bits = data[run * 4 + 2] >= 1;
        const auto bits = [&](std::size_t i) {
            const double number = data[run * 4 + i];
            return are_bits ? bits_of(number)
                            : std::bit_cast<std::uint32_t>(static_cast<float>(number));
        };
        for (std::uint32_t i = bits_of(counts[run]); i > 0 && key != keys_.end(); --i, ++key) {
            key->flags = bits_of(flags[run]);
            for (std::uint32_t end = 0; end < 2; ++end) {
                key->slopes[end] = std::bit_cast<float>(bits(end));
                if ((key->flags & (weighted_start << end)) == 0) continue;
                key->weights[end] = std::min(((bits(2) >> (16 * end)) & 0xFFFFU) / 9999.0, 1.0);
            }
        }
    }
}

/// From one neighbour to the other; a key that clamps is flat at a peak and never overshoots.
double FbxCurve::automatic_slope(std::size_t key) const {
    const Key& own = keys_[key];
    const Key& last = keys_[key > 0 ? key - 1 : key];
    const Key& next = keys_[std::min(key + 1, keys_.size() - 1)];
    if (next.time == last.time) return 0;
    const double slope = (next.value - last.value) / (next.time - last.time);
    if ((own.flags & clamps) == 0) return slope;
    if ((own.value - last.value) * (next.value - own.value) <= 0) return 0;
    const double steepest = 3 * std::min(std::abs(own.value - last.value) / (own.time - last.time),
                                         std::abs(next.value - own.value) / (next.time - own.time));
    return std::copysign(std::min(std::abs(slope), steepest), slope);
}

double FbxCurve::at(double seconds) const {
    const auto next = std::ranges::upper_bound(keys_, seconds, {}, &Key::time);
    if (next == keys_.begin()) return next->value;
    const Key& key = next[-1];
    if (next == keys_.end() || key.time == seconds) return key.value;
    if ((key.flags & constant) != 0) return (key.flags & takes_next) != 0 ? next->value : key.value;
    const double span = next->time - key.time;
    const double share = (seconds - key.time) / span;
    if ((key.flags & cubic) == 0) return key.value + (next->value - key.value) * share;

    double t = share;
    if (key.weights != Key().weights) { // time is a Bezier curve too, and is solved by halving
        t = 0.5;
        for (int bit = 2; bit < 32; ++bit) {
            const bool is_early = bezier(0, key.weights[0], 1 - key.weights[1], 1, t) < share;
            t += std::ldexp(is_early ? 1 : -1, -bit);
        }
    }
    return bezier(key.value, key.value + key.slopes[0] * key.weights[0] * span,
                  next->value - key.slopes[1] * key.weights[1] * span, next->value, t);
}

void FbxCurve::add_times(std::vector<double>& times, bool is_angle) const {
    for (std::size_t i = 0; i < keys_.size(); ++i) {
        const Key& key = keys_[i];
        times.push_back(key.time);
        if (i + 1 == keys_.size()) break;
        const Key& next = keys_[i + 1];
        const bool bends = (key.flags & cubic) != 0 && (key.slopes[0] != 0 || key.slopes[1] != 0);
        if (key.value == next.value && !bends) continue;
        const double span = next.time - key.time;
        if ((key.flags & constant) != 0) {
            const bool is_at_once = (key.flags & takes_next) != 0;
            times.push_back(is_at_once ? key.time + jump_seconds : next.time - jump_seconds);
        } else if (span > shortest_gap && (is_angle || (key.flags & cubic) != 0)) {
            const auto steps =
                static_cast<int>(std::min(std::round(span * samples_a_second), most_samples));
            for (int k = 1; k < steps; ++k) times.push_back(key.time + span * k / steps);
        }
    }
}

} // namespace galley
