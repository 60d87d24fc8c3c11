#include "processors/audio/samples.h"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace galley {
namespace {

constexpr float full_scale = 32768;

std::int16_t nearest_pcm16(float value) {
    constexpr float rounder = 1.5F * (1 << 23); // a sum with this has no bits left for a fraction
    const float scaled = std::min(std::max(value * full_scale, -full_scale), full_scale - 1);
    return static_cast<std::int16_t>((scaled + rounder) - rounder);
}

float mono_weight(std::uint32_t speaker_bit) {
    if (speaker_bit == speaker::low_frequency) return 0;
    if (speaker_bit == speaker::centre) return std::numbers::sqrt2_v<float>;
    const bool in_front = speaker_bit == 0 || (speaker_bit & speaker::front_pair) != 0;
    return in_front ? 1 : std::numbers::sqrt2_v<float> / 2;
}

} // namespace

std::uint32_t usual_speakers(std::uint32_t channels) {
    constexpr std::uint32_t masks[] = {0, 0x4, 0x3, 0x7, 0x33, 0x37, 0x3F, 0x70F, 0x63F};
    return channels < std::size(masks) ? masks[channels] : 0;
}

std::uint32_t speaker_of(const SoundShape& shape, std::uint32_t channel) {
    std::uint32_t rest = shape.speakers;
    for (std::uint32_t i = 0; i < channel; ++i) rest &= rest - 1;
    return rest & ~(rest - 1);
}

float Samples::at(std::int64_t frame, std::uint32_t channel) const {
    const auto frames = static_cast<std::int64_t>(shape.frames);
    if (frame < 0 || frame >= frames) {
        if (!shape.loop) return 0;
        const auto start = static_cast<std::int64_t>(shape.loop->start);
        const auto end = static_cast<std::int64_t>(shape.loop->end);
        if (frame < 0 ? start != 0 : end != frames) return 0;
        const std::int64_t length = end - start;
        frame = start + ((frame - start) % length + length) % length;
    }
    return values[static_cast<std::size_t>(frame) * shape.channels + channel];
}

Samples mixed_to_mono(const Samples& sound) {
    const std::uint32_t channels = sound.shape.channels;
    std::vector<float> weights(channels);
    for (std::uint32_t i = 0; i < channels; ++i)
        weights[i] = mono_weight(speaker_of(sound.shape, i));
    const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
    for (float& weight : weights) weight /= total;

    Samples mono = {sound.shape, std::vector<float>(sound.shape.frames)};
    mono.shape.channels = 1;
    mono.shape.speakers = speaker::centre;
    for (std::size_t frame = 0; frame < mono.values.size(); ++frame) {
        mono.values[frame] = std::inner_product(weights.begin(), weights.end(),
                                                &sound.values[frame * channels], 0.0F);
    }
    return mono;
}

bool fits_pcm16(std::span<const float> values) {
    return std::ranges::all_of(values, [](float value) {
        return static_cast<float>(nearest_pcm16(value)) == value * full_scale;
    });
}

Buffer to_pcm16(std::span<const float> values) {
    Buffer bytes(values.size() * 2);
    std::uint8_t* const out = bytes.data();
    for (std::size_t i = 0; i < values.size(); ++i) store(out + i * 2, nearest_pcm16(values[i]));
    return bytes;
}

} // namespace galley
