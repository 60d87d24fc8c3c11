#include "processors/audio/audio_settings.h"

namespace galley {

void describe(EnumType<AudioFormat>& type) {
    using enum AudioFormat;
    type.name("AudioFormat")
        .value("auto", automatic, "source for a lossy file that no setting changes; else pcm16.")
        .value("pcm16", pcm16, "16-bit integers.")
        .value("float32", float32, "Floats, which keep 24 bits and may pass full scale.")
        .value("lossless", lossless, "pcm16 if that holds every sample exactly; else float32.")
        .value("opus", opus, "Opus at 48 kHz, for galley::opus.")
        .value("source", source, "The file itself, once it has been decoded to its end.");
}

void describe(StructType<AudioSettings>& type) {
    type.name("AudioSettings")
        .field("format", &AudioSettings::format, "How the samples are stored.")
        .field("rate", &AudioSettings::rate, "Frames a second. Unless set, the source's.",
               {.min = AudioSettings::least_rate, .max = AudioSettings::most_rate})
        .field("mono", &AudioSettings::mono, "Whether the channels are mixed down to one.")
        .field("loudness", &AudioSettings::loudness,
               "The loudness to reach, in LUFS. Unless set, the level is left as it is.",
               {.min = -60, .max = 0})
        .field("peak", &AudioSettings::peak,
               "The true peak, in dB, that reaching that loudness may not pass.",
               {.min = -40, .max = 0})
        .field("bitrate", &AudioSettings::bitrate, "Of Opus, in kbit/s for each channel.",
               {.min = 6, .max = 256})
        .field("chunk_seconds", &AudioSettings::chunk_seconds,
               "The length of the chunks that a long sound can be read in.",
               {.min = 0.02, .max = 3600});
}

} // namespace galley
