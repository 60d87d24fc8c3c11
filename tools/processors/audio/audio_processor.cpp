#include "processors/audio/audio_processor.h"

#include "processors/audio/audio_settings.h"
#include "processors/audio/sound_file.h"

#include <galley/core/text.h>

namespace galley {

extern const std::string_view audio_code_hash;

namespace {

/// Opus and the MP3 decoder pick their float code by these, and so does the C library, with whose
/// sines and powers Vorbis and Opus work.
std::string_view codec_cpu_class() {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return "AVX2 with FMA";
    if (__builtin_cpu_supports("fma4")) return "AVX with FMA4";
    if (__builtin_cpu_supports("avx")) return "AVX";
    return __builtin_cpu_supports("sse4.1") ? "SSE4.1" : "SSE2";
#elif defined(__aarch64__)
    return "NEON";
#else
    return "plain C";
#endif
}

/// The floats are there twice while they are resampled, and the payload twice as it is written.
std::uint64_t estimate_memory(Bytes head, std::uint64_t size, const DataNode& all_settings) {
    const auto settings = *from_node<AudioSettings>(*all_settings.find(AudioSettings::section));
    const SoundContainer container = container_of(head);
    const bool lossy = container == SoundContainer::ogg || container == SoundContainer::mp3;
    const bool untouched = !settings.rate && !settings.mono && !settings.loudness;
    if (settings.format == AudioFormat::source ||
        (lossy && untouched && settings.format == AudioFormat::automatic)) {
        return size * 3;
    }
    const std::uint64_t usual_compression = lossy ? 12 : container == SoundContainer::flac ? 3 : 1;
    return size * usual_compression * 7;
}

} // namespace

Handler audio_handler() {
    return {.name = "audio",
            .code_hash = audio_code_hash,
            .libraries = concat(GALLEY_AUDIO_LIBRARIES, " on ", codec_cpu_class()),
            .extensions = {"wav", "flac", "ogg", "oga", "opus", "mp3"},
            .settings = {{AudioSettings::section, &type_of<AudioSettings>()}},
            .types = {SoundView::type()},
            .isolated = true,
            .estimate_memory = estimate_memory};
}

} // namespace galley
