#include "processors/audio/isolated/process_audio.h"

#include "processors/audio/audio_settings.h"
#include "processors/audio/isolated/opus_encoder.h"
#include "processors/audio/isolated/sound_decoder.h"
#include "processors/audio/loudness.h"
#include "processors/audio/resampler.h"
#include "processors/audio/series.h"

#include <galley/core/text.h>

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

void warn(Context& context, std::string message, std::string help = {}) {
    context.report(
        {.severity = Severity::warning, .message = std::move(message), .help = std::move(help)});
}

double to_tenths(double decibels) {
    return std::round(decibels * 10) / 10;
}

/// The key of a setting that changes the samples of such a sound; empty if none does.
std::string_view change_to(const SoundShape& shape, const AudioSettings& settings) {
    if (settings.rate && *settings.rate != shape.rate) return "audio.rate";
    if (settings.mono && shape.channels > 1) return "audio.mono";
    return settings.loudness ? "audio.loudness" : "";
}

/// One gain for the whole sound. A limiter would reach any loudness, but change what was mixed.
void normalise(Context& context, const AudioSettings& settings, Samples& sound) {
    const std::optional<double> loudness = integrated_loudness(sound, context.jobs());
    if (!loudness) {
        warn(context, "it is silent, or below -70 LUFS, so audio.loudness leaves it as it is");
        return;
    }
    const double peak = true_peak(sound, context.jobs());
    const double wanted = *settings.loudness - *loudness;
    const double allowed = std::min(wanted, settings.peak - decibels_of(peak * peak));
    constexpr double tolerance = 1; // in LU, as in EBU R 128
    if (wanted - allowed > tolerance) {
        warn(context,
             concat("it reaches ", to_tenths(*loudness + allowed), " LUFS and not ",
                    *settings.loudness, ", since its peak may not pass ", settings.peak, " dB"),
             "lower audio.loudness for this sound, or compress its peaks in the source");
    }
    const auto gain = static_cast<float>(gain_of(allowed));
    for (float& value : sound.values) value *= gain;
}

/// Filters and lossy codecs overshoot at the edges of a loud sound. A few such samples are not
/// heard when they are clipped.
void warn_of_clipping(Context& context, const Samples& sound) {
    std::size_t clipped = 0;
    float peak = 0;
    for (const float value : sound.values) {
        clipped += std::abs(value) > 1 ? 1 : 0;
        peak = std::max(peak, std::abs(value));
    }
    if (peak < gain_of(1)) return;
    warn(context,
         concat("16 bits clip ", counted(clipped, "sample"), ", which pass full scale by up to ",
                to_tenths(decibels_of(double{peak} * peak)), " dB"),
         "set audio.format = \"float32\", or audio.loudness");
}

Buffer pcm_payload(const SoundShape& shape, SoundCodec codec, Bytes data,
                   std::uint64_t chunk_frames) {
    std::vector<std::uint64_t> starts;
    for (std::uint64_t frame = 0; frame < shape.frames; frame += chunk_frames)
        starts.push_back(data.size() / shape.frames * frame);
    return write_sound({codec, shape, chunk_frames, starts, data});
}

Result<Buffer> convert(Context& context, const AudioSettings& settings, Samples sound) {
    const bool opus = settings.format == AudioFormat::opus;
    const std::uint32_t rate = settings.rate.value_or(opus ? OpusLayout::rate : sound.shape.rate);
    if (opus && rate != OpusLayout::rate) {
        return Error{ErrorCode::invalid, concat("audio.rate is ", rate, ", and Opus is always at ",
                                                OpusLayout::rate, "; set that for this sound")};
    }
    if (settings.mono && sound.shape.channels > 1) sound = mixed_to_mono(sound);
    if (rate != sound.shape.rate) sound = resampled(sound, rate, context.jobs());
    if (settings.loudness) normalise(context, settings, sound);

    const auto chunk_frames = static_cast<std::uint64_t>(std::round(settings.chunk_seconds * rate));
    if (opus) return encode_opus(sound, settings.bitrate, chunk_frames);
    if (settings.format == AudioFormat::float32 ||
        (settings.format == AudioFormat::lossless && !fits_pcm16(sound.values))) {
        return pcm_payload(sound.shape, SoundCodec::float32, bytes_of(std::span(sound.values)),
                           chunk_frames);
    }
    warn_of_clipping(context, sound);
    return pcm_payload(sound.shape, SoundCodec::pcm16, to_pcm16(sound.values), chunk_frames);
}

Result<Buffer> pass_through(Bytes source, SoundCodec codec, const SoundShape& shape,
                            const AudioSettings& settings) {
    if (const std::string_view key = change_to(shape, settings); !key.empty()) {
        return Error{ErrorCode::invalid, concat(key, " changes the samples, which audio.format = "
                                                     "\"source\" cannot; choose another format")};
    }
    constexpr std::uint64_t starts[] = {0};
    return write_sound({codec, shape, shape.frames, starts, source});
}

} // namespace

Result<void> process_audio(Context& context) {
    const auto settings = context.settings<AudioSettings>(AudioSettings::section);
    GALLEY_LET(SoundFile file, open_sound_file(context.source()));
    const auto is_converted = [&](const SoundShape& shape) {
        if (settings.format != AudioFormat::automatic)
            return settings.format != AudioFormat::source;
        return !file.is_lossy() || !change_to(shape, settings).empty();
    };
    GALLEY_LET(Samples sound, decode_sound(file, is_converted));
    sound.shape.loop = file.settle_loop(sound.shape.frames);
    for (std::string& warning : file.warnings) warn(context, std::move(warning));

    // Lossy codecs choose their float code by the CPU, and take sines and powers from the C
    // library.
    const SoundContainer stream = container_of(file.stream); // a WAV file may hold MP3
    const bool decodes_lossy = stream == SoundContainer::ogg || stream == SoundContainer::mp3;
    if (is_converted(sound.shape) && (decodes_lossy || settings.format == AudioFormat::opus))
        static_cast<void>(context.cpu_class());

    GALLEY_LET(Buffer payload,
               is_converted(sound.shape)
                   ? convert(context, settings, std::move(sound))
                   : pass_through(context.source(), file.codec, sound.shape, settings));
    context.emit("", SoundView::type().code, std::move(payload));
    return {};
}

} // namespace galley
