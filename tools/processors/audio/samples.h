#pragma once

#include <galley/formats/audio.h>

#include <vector>

namespace galley {

/// Bits of `SoundShape::speakers`.
namespace speaker {
inline constexpr std::uint32_t front_pair = 0x3;
inline constexpr std::uint32_t centre = 0x4;
inline constexpr std::uint32_t low_frequency = 0x8;
inline constexpr std::uint32_t back_pair = 0x30;
inline constexpr std::uint32_t side_pair = 0x600;
} // namespace speaker

/// The speakers that FLAC and Vorbis mean by a number of channels; 0 for more than 8.
[[nodiscard]] std::uint32_t usual_speakers(std::uint32_t channels);

/// The bit of `shape.speakers` that is `channel`; 0 if there are none.
[[nodiscard]] std::uint32_t speaker_of(const SoundShape& shape, std::uint32_t channel);

/// A decoded sound.
struct Samples {
    SoundShape shape;
    std::vector<float> values = {}; ///< interleaved and finite; full scale is 1

    /// Also before the first frame and past the last. There is silence, unless a loop touches that
    /// end: then what is heard there as it repeats, so that a filter leaves no click in the seam.
    [[nodiscard]] float at(std::int64_t frame, std::uint32_t channel) const;
};

/// One channel that cannot clip: the others in the proportions of ITU-R BS.775, less the LFE.
[[nodiscard]] Samples mixed_to_mono(const Samples& sound);

/// Whether 16 bits hold each of `values` exactly.
[[nodiscard]] bool fits_pcm16(std::span<const float> values);

/// `values` as 16-bit integers, rounded and clipped.
[[nodiscard]] Buffer to_pcm16(std::span<const float> values);

} // namespace galley
