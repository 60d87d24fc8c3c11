#include "processors/audio/resampler.h"

#include "processors/audio/series.h"

#include <galley/jobs/job_system.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

namespace galley {
namespace {

constexpr std::size_t lanes = 16;
constexpr std::size_t frames_per_job = 8192;

/// A low-pass filter in terms of the input.
struct FilterDesign {
    std::size_t taps = 0; ///< a multiple of `lanes`
    std::size_t phases = 0;
    double cutoff = 0; ///< where it is 6 dB down, as a share of the Nyquist frequency
    double kaiser_beta = 0;
};

class Polyphase {
public:
    explicit Polyphase(const FilterDesign& design) : taps_(design.taps) {
        const double reach = static_cast<double>(taps_) / 2;
        const double window_scale = bessel_i0(design.kaiser_beta);
        for (std::size_t phase = 0; phase <= design.phases; ++phase) {
            const double fraction = static_cast<double>(phase) / static_cast<double>(design.phases);
            for (std::size_t tap = 0; tap < taps_; ++tap) {
                const double x = static_cast<double>(tap) + 1 - reach - fraction;
                const double sinc =
                    x == 0 ? design.cutoff : sin_pi(design.cutoff * x) / (std::numbers::pi * x);
                const double height = std::sqrt(std::max(0.0, 1 - (x / reach) * (x / reach)));
                const double window = bessel_i0(design.kaiser_beta * height) / window_scale;
                weights_.push_back(static_cast<float>(sinc * window));
            }
        }
    }

    /// What `apply` reads for the frames from `first` to `last`, which is included.
    [[nodiscard]] std::vector<float> input_for(const Samples& sound, std::uint32_t channel,
                                               std::uint64_t first, std::uint64_t last) const {
        std::vector<float> input(last - first + taps_);
        auto frame = static_cast<std::int64_t>(first) + 1 - static_cast<std::int64_t>(taps_ / 2);
        for (float& value : input) value = sound.at(frame++, channel);
        return input;
    }

    /// The signal at `phase` of the way from the frame that `input` is for to the next.
    [[nodiscard]] float apply(const float* input, std::size_t phase) const {
        const float* weights = &weights_[phase * taps_];
        std::array<float, lanes> sums = {};
        for (std::size_t tap = 0; tap < taps_; tap += lanes) {
            for (std::size_t lane = 0; lane < lanes; ++lane)
                sums[lane] += input[tap + lane] * weights[tap + lane];
        }
        std::array<float, 4> quarters = {};
        for (std::size_t i = 0; i < 4; ++i)
            quarters[i] = (sums[i] + sums[i + 4]) + (sums[i + 8] + sums[i + 12]);
        return (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
    }

private:
    std::size_t taps_;
    std::vector<float> weights_;
};

/// `up` output frames take as long as `down` input frames.
struct Ratio {
    std::uint64_t up = 1;
    std::uint64_t down = 1;

    [[nodiscard]] std::uint64_t of(std::uint64_t frames) const {
        return (frames * up + down / 2) / down;
    }
};

/// By Kaiser's formulas, for 110 dB over the last 9% below the lower Nyquist frequency. With 1,024
/// phases for each of its half periods, interpolating between them errs by less than that.
FilterDesign design_for(Ratio ratio) {
    const double band =
        std::min(1.0, static_cast<double>(ratio.up) / static_cast<double>(ratio.down));
    return {.taps = static_cast<std::size_t>(std::ceil(160 / band / lanes)) * lanes,
            .phases = std::min<std::size_t>(ratio.up, static_cast<std::size_t>(1024 * band) + 1),
            .cutoff = 0.955 * band,
            .kaiser_beta = 11.16};
}

SoundShape shape_at(SoundShape shape, std::uint32_t rate, Ratio ratio) {
    const auto moved = [&](std::uint64_t frames) {
        return std::max<std::uint64_t>(ratio.of(frames), 1);
    };
    shape.rate = rate;
    shape.frames = moved(shape.frames);
    if (shape.loop) {
        // It is the length that sets the pitch of a short loop and the tempo of a long one.
        const std::uint64_t end = moved(shape.loop->end);
        shape.loop = {end - moved(shape.loop->end - shape.loop->start), end};
    }
    return shape;
}

} // namespace

Samples resampled(const Samples& sound, std::uint32_t rate, JobSystem& jobs) {
    const std::uint32_t common = std::gcd(rate, sound.shape.rate);
    const Ratio ratio = {rate / common, sound.shape.rate / common};
    const FilterDesign design = design_for(ratio);
    const Polyphase filter(design);
    const std::uint32_t channels = sound.shape.channels;

    Samples result = {shape_at(sound.shape, rate, ratio)};
    result.values.resize(result.shape.frames * channels);
    jobs.parallel_for(result.shape.frames, frames_per_job, [&](std::size_t begin, std::size_t end) {
        const std::uint64_t first = begin * ratio.down / ratio.up;
        for (std::uint32_t channel = 0; channel < channels; ++channel) {
            const std::vector<float> input =
                filter.input_for(sound, channel, first, (end - 1) * ratio.down / ratio.up);
            for (std::size_t frame = begin; frame < end; ++frame) {
                const std::uint64_t position = frame * ratio.down;
                const float* around = &input[position / ratio.up - first];
                const std::uint64_t fine = position % ratio.up * design.phases;
                float value = filter.apply(around, fine / ratio.up);
                if (const std::uint64_t rest = fine % ratio.up; rest != 0) {
                    const float share = static_cast<float>(rest) / static_cast<float>(ratio.up);
                    value += share * (filter.apply(around, fine / ratio.up + 1) - value);
                }
                result.values[frame * channels + channel] = value;
            }
        }
    });
    return result;
}

float true_peak(const Samples& sound, JobSystem& jobs) {
    constexpr FilterDesign design = {.taps = 32, .phases = 4, .cutoff = 1, .kaiser_beta = 6};
    const Polyphase filter(design);
    std::vector<float> peaks(sound.shape.frames / frames_per_job + 1);
    jobs.parallel_for(sound.shape.frames, frames_per_job, [&](std::size_t begin, std::size_t end) {
        float peak = 0;
        for (std::uint32_t channel = 0; channel < sound.shape.channels; ++channel) {
            const std::vector<float> input = filter.input_for(sound, channel, begin, end - 1);
            for (std::size_t i = 0; i < end - begin; ++i) {
                for (std::size_t phase = 0; phase < design.phases; ++phase)
                    peak = std::max(peak, std::abs(filter.apply(&input[i], phase)));
            }
        }
        peaks[begin / frames_per_job] = peak;
    });
    return std::ranges::max(peaks);
}

} // namespace galley
