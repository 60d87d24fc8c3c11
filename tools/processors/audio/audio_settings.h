#pragma once

#include <galley/data/type.h>

namespace galley {

/// What a sound is cooked to.
enum class AudioFormat : std::uint8_t { automatic, pcm16, float32, lossless, opus, source };

/// The section `audio` of rules and sidecars.
struct AudioSettings {
    static constexpr std::string_view section = "audio";
    static constexpr std::uint32_t least_rate = 1000;
    static constexpr std::uint32_t most_rate = 768'000;

    AudioFormat format = AudioFormat::automatic;
    std::optional<std::uint32_t> rate = {};
    bool mono = false;
    std::optional<double> loudness = {}; ///< LUFS
    double peak = -1;                    ///< dBTP
    std::uint32_t bitrate = 56;          ///< kbit/s a channel
    double chunk_seconds = 1;
};

/// The words and keys by which documents know these types.
void describe(EnumType<AudioFormat>& type);
void describe(StructType<AudioSettings>& type);

} // namespace galley
