#include "processors/audio/audio_processor.h"

#include "processors/audio/audio_settings.h"
#include "processors/audio/sound_file.h"

namespace galley {

extern const std::string_view audio_code_hash;

namespace {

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
            .libraries = GALLEY_AUDIO_LIBRARIES,
            .extensions = {"wav", "flac", "ogg", "oga", "opus", "mp3"},
            .settings = {{AudioSettings::section, &type_of<AudioSettings>()}},
            .types = {SoundView::type()},
            .isolated = true,
            .estimate_memory = estimate_memory};
}

} // namespace galley
