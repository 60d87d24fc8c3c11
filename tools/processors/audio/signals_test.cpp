#include "processors/audio/loudness.h"
#include "processors/audio/resampler.h"
#include "processors/audio/series.h"

#include <galley/jobs/job_system.h>

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace galley {
namespace {

using std::numbers::pi;

double sine(double hertz, std::size_t frame, std::uint32_t rate, double phase = 0) {
    return std::sin(2 * pi * hertz * static_cast<double>(frame) / rate + phase);
}

Samples tone(double hertz, std::uint32_t rate, std::size_t frames, double phase = 0) {
    Samples sound = {{1, rate, frames}};
    for (std::size_t i = 0; i < frames; ++i)
        sound.values.push_back(static_cast<float>(sine(hertz, i, rate, phase)));
    return sound;
}

/// In dB, the greatest difference from a tone of `amplitude`, but for `margin` frames at each end.
double error_from_tone(const Samples& sound, double hertz, double amplitude, std::size_t margin) {
    double worst = 1e-15;
    for (std::size_t i = margin; i + margin < sound.values.size(); ++i) {
        worst = std::max(worst,
                         std::abs(sound.values[i] - amplitude * sine(hertz, i, sound.shape.rate)));
    }
    return 20 * std::log10(worst);
}

struct Stretch {
    double seconds;
    std::vector<double> levels; ///< dBFS, for each channel
};

/// Tones of 1 kHz, as in the test signals of EBU Tech 3341.
Samples programme(std::uint32_t rate, std::initializer_list<Stretch> stretches) {
    const auto channels = static_cast<std::uint32_t>(stretches.begin()->levels.size());
    Samples sound = {{channels, rate, 0, {}, usual_speakers(channels)}};
    for (const Stretch& stretch : stretches) {
        std::vector<float> tenth;
        for (std::size_t i = 0; i < rate / 10; ++i) {
            for (const double level : stretch.levels)
                tenth.push_back(static_cast<float>(std::pow(10, level / 20) * sine(1000, i, rate)));
        }
        for (long i = 0; i < std::lround(stretch.seconds * 10); ++i)
            sound.values.insert(sound.values.end(), tenth.begin(), tenth.end());
    }
    sound.shape.frames = sound.values.size() / channels;
    return sound;
}

class Signals : public testing::Test {
protected:
    double loudness(const Samples& sound) { return integrated_loudness(sound, jobs).value(); }

    JobSystem jobs{{.workers = 2}};
};

TEST(Series, AgreeWithTheLibrary) {
    for (int i = -300; i <= 300; ++i) {
        const double x = i * 0.371;
        EXPECT_NEAR(sin_pi(x), std::sin(pi * x), 1e-12);
        EXPECT_NEAR(gain_of(x) / std::pow(10, x / 20), 1, 1e-13);
        EXPECT_NEAR(decibels_of(std::pow(10, x / 10)), x, 1e-12);
    }
    EXPECT_NEAR(bessel_i0(11.16) / std::cyl_bessel_i(0, 11.16), 1, 1e-12);
}

constexpr std::pair<std::uint32_t, std::uint32_t> conversions[] = {
    {44100, 48000}, {48000, 44100}, {96000, 22050}, {8000, 48000}, {44101, 48000}, {48000, 11027}};

// The difference from the ideal tone holds ripple, delay and images alike.
TEST_F(Signals, ResamplingKeepsThePassBand) {
    for (const auto& [from, to] : conversions) {
        for (const double share : {0.01, 0.3, 0.7, 0.88, 0.91}) {
            const double hertz = share * std::min(from, to) / 2;
            const Samples sound = resampled(tone(hertz, from, from / 4), to, jobs);
            EXPECT_LT(error_from_tone(sound, hertz, 1, 600), -95)
                << from << ' ' << to << ' ' << hertz;
        }
    }
}

TEST_F(Signals, ResamplingLetsNothingAlias) {
    for (const auto& [from, to] : conversions) {
        for (const double share : {0.001, 0.01, 0.05, 0.4, 0.99}) {
            if (from < to) continue;
            const double hertz = (to + share * (from - to)) / 2;
            const Samples sound = resampled(tone(hertz, from, from / 4), to, jobs);
            EXPECT_LT(error_from_tone(sound, 0, 0, 200), -100) << from << ' ' << to << ' ' << hertz;
        }
    }
}

TEST_F(Signals, AResampledLoopHasNoSeam) {
    Samples sound = tone(1000, 44100, 441);
    sound.shape.loop = {0, 441};
    const Samples result = resampled(sound, 48000, jobs);
    EXPECT_EQ(result.shape, (SoundShape{1, 48000, 480, SoundLoop{0, 480}}));
    EXPECT_LT(error_from_tone(result, 1000, 1, 0), -95);
}

TEST_F(Signals, ResamplingLeavesAtLeastAFrame) {
    Samples sound = tone(1000, 96000, 2);
    sound.shape.loop = {1, 2};
    EXPECT_EQ(resampled(sound, 8000, jobs).shape, (SoundShape{1, 8000, 1, SoundLoop{0, 1}}));
}

TEST_F(Signals, LoudnessMeetsTheCasesOfEbuTech3341) {
    constexpr std::uint32_t rate = 48000;
    EXPECT_NEAR(loudness(programme(rate, {{20, {-23, -23}}})), -23, 0.1);
    EXPECT_NEAR(loudness(programme(rate, {{20, {-33, -33}}})), -33, 0.1);
    const Stretch low = {10, {-36, -36}}, main = {60, {-23, -23}}, faint = {10, {-72, -72}};
    EXPECT_NEAR(loudness(programme(rate, {low, main, low})), -23, 0.1);
    EXPECT_NEAR(loudness(programme(rate, {faint, low, main, low, faint})), -23, 0.1);
    const Stretch side = {20, {-26, -26}};
    EXPECT_NEAR(loudness(programme(rate, {side, {20.1, {-20, -20}}, side})), -23, 0.1);
    // With a loud LFE added, which does not count.
    EXPECT_NEAR(loudness(programme(rate, {{20, {-28, -28, -24, -6, -30, -30}}})), -23, 0.1);
}

TEST_F(Signals, LoudnessHoldsAtAnyRateAndLength) {
    EXPECT_NEAR(loudness(tone(997, 48000, 48000)), -3.01, 0.005); // the calibration of BS.1770
    for (const std::uint32_t rate : {22050U, 44100U, 192000U})
        EXPECT_NEAR(loudness(tone(997, rate, rate / 20)), -3.01, 0.1) << rate;
    EXPECT_FALSE(integrated_loudness(programme(48000, {{1, {-75}}}), jobs));
}

TEST_F(Signals, TheTruePeakLiesBetweenSamples) {
    Samples sound = tone(12000, 48000, 4000, pi / 4); // each sample is 3 dB below the peak
    sound.shape.loop = {0, 4000};
    EXPECT_NEAR(true_peak(sound, jobs), 1, 0.005);
}

TEST(Samples, MixDownWithoutTheLfeAndWithoutClipping) {
    const Samples sound = {{6, 48000, 3, {}, 0x3F},
                           {1, 1, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, -1}};
    const std::vector<float> mono = mixed_to_mono(sound).values;
    EXPECT_FLOAT_EQ(mono[0], 1);
    EXPECT_EQ(mono[1], 0);
    EXPECT_NEAR(mono[2], 0, 1e-7); // the centre is 6 dB above each of the back pair
}

} // namespace
} // namespace galley
