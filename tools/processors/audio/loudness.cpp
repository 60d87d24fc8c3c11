#include "processors/audio/loudness.h"

#include "processors/audio/series.h"

#include <galley/jobs/job_system.h>

#include <algorithm>
#include <numeric>

namespace galley {
namespace {

constexpr std::size_t steps_per_second = 10;
constexpr std::size_t steps_per_block = 4;

struct Biquad {
    double b0 = 1, b1 = 0, b2 = 0, a1 = 0, a2 = 0;
    double first = 0, second = 0; ///< the state

    double next(double in) {
        const double out = b0 * in + first;
        first = b1 * in - a1 * out + second;
        second = b2 * in - a2 * out;
        return out;
    }
};

/// A second-order section with the given gains below, at and above `frequency`.
Biquad section(double frequency, double q, double low, double middle, double high, double rate) {
    const double k = sin_pi(frequency / rate) / sin_pi(0.5 - frequency / rate);
    const double a0 = 1 + k / q + k * k;
    return {(high + middle * k / q + low * k * k) / a0, 2 * (low * k * k - high) / a0,
            (high - middle * k / q + low * k * k) / a0, 2 * (k * k - 1) / a0,
            (1 - k / q + k * k) / a0};
}

// The standard gives its two filters as coefficients for 48 kHz. These are the analogue filters
// that have those coefficients there, so that they can be had for any rate.

Biquad head_filter(double rate) {
    constexpr double frequency = 1681.97445;
    if (rate <= 2 * frequency) return {};
    return section(frequency, 0.70717524, 1, 1.25872093, 1.58486470, rate);
}

Biquad rumble_filter(double rate) {
    return section(38.1354709, 0.50032704, 0, 0, 1.00499490, rate);
}

/// Speakers beside the listener are heard louder. Where there are none, the back ones stand there.
double weight_of(const SoundShape& shape, std::uint32_t channel) {
    const std::uint32_t bit = speaker_of(shape, channel);
    if (bit == speaker::low_frequency && shape.channels > 1) return 0;
    const bool has_sides = (shape.speakers & speaker::side_pair) != 0;
    return (bit & (has_sides ? speaker::side_pair : speaker::back_pair)) != 0 ? 1.41 : 1;
}

std::size_t start_of(std::size_t step, const SoundShape& shape) {
    return std::min<std::size_t>(step * shape.rate / steps_per_second, shape.frames);
}

/// The weighted sum of squares in each step; the last may be short.
std::vector<double> energies_of(const Samples& sound, std::uint32_t channel) {
    const SoundShape& shape = sound.shape;
    Biquad head = head_filter(shape.rate);
    Biquad rumble = rumble_filter(shape.rate);
    std::vector<double> energies;
    for (std::size_t frame = 0; frame < shape.frames;) {
        double sum = 0;
        for (const std::size_t end = start_of(energies.size() + 1, shape); frame < end; ++frame) {
            // The offset is never heard, and keeps silence from decaying into slow subnormals.
            const double in = sound.values[frame * shape.channels + channel] + 1e-20;
            const double out = rumble.next(head.next(in));
            sum += out * out;
        }
        energies.push_back(sum * weight_of(shape, channel));
    }
    return energies;
}

std::vector<double> block_powers(const Samples& sound, JobSystem& jobs) {
    const SoundShape& shape = sound.shape;
    std::vector<std::vector<double>> channels(shape.channels);
    jobs.parallel_for(shape.channels, 1, [&](std::size_t channel, std::size_t /*end*/) {
        channels[channel] = energies_of(sound, static_cast<std::uint32_t>(channel));
    });
    const std::size_t whole_steps = shape.frames * steps_per_second / shape.rate;
    const std::size_t length = std::min(steps_per_block, channels[0].size());
    std::vector<double> powers;
    for (std::size_t step = 0; step == 0 || step + length <= whole_steps; ++step) {
        double energy = 0;
        for (const std::vector<double>& steps : channels)
            energy = std::accumulate(&steps[step], &steps[step] + length, energy);
        const std::size_t frames = start_of(step + length, shape) - start_of(step, shape);
        powers.push_back(energy / static_cast<double>(frames));
    }
    return powers;
}

std::optional<double> mean_above(std::span<const double> powers, double gate) {
    double sum = 0;
    double count = 0;
    for (const double power : powers) {
        if (power <= gate) continue;
        sum += power;
        count += 1;
    }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
}

} // namespace

std::optional<double> integrated_loudness(const Samples& sound, JobSystem& jobs) {
    constexpr double calibration = -0.691; // undoes the filters' gain at 997 Hz
    const double audible = gain_of(2 * (-70 - calibration));
    const std::vector<double> powers = block_powers(sound, jobs);
    const std::optional<double> ungated = mean_above(powers, audible);
    if (!ungated) return std::nullopt;
    return calibration + decibels_of(*mean_above(powers, std::max(audible, *ungated / 10)));
}

} // namespace galley
