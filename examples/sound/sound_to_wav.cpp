// Does what a mixer does with a cooked sound, and writes what would be heard to a WAV file.
//
//     sound_to_wav cooked/desktop assets:/Game/music/theme theme.wav [FIRST_FRAME FRAMES]
//
// Given frames, it seeks to the first and goes round the sound's loop for as long as it takes.

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>
#include <galley/opus/opus_reader.h>
#include <galley/runtime/registry.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <iostream>

namespace {

/// PCM is used where it lies.
void play_pcm(const galley::Sound& sound, std::uint64_t frame, bool looping, std::span<float> out) {
    const galley::SoundShape& shape = sound.shape();
    const galley::SoundLoop loop = shape.loop.value_or(galley::SoundLoop{0, shape.frames});
    for (std::size_t at = 0; at < out.size(); ++frame) {
        if (looping && frame == loop.end) frame = loop.start;
        if (frame >= shape.frames) return;
        for (std::size_t i = frame * shape.channels; i < (frame + 1) * shape.channels; ++i) {
            out[at++] = sound.codec() == galley::SoundCodec::float32
                            ? sound.float32()[i]
                            : static_cast<float>(sound.pcm16()[i]) / 32768;
        }
    }
}

/// Opus is decoded as the device asks for it.
galley::Result<void> play_opus(const galley::Sound& sound, std::uint64_t frame, bool looping,
                               std::span<float> out) {
    GALLEY_LET(galley::OpusReader reader, galley::OpusReader::open(sound));
    reader.seek(frame);
    reader.set_looping(looping);
    const std::size_t period = std::size_t{512} * sound.shape().channels;
    for (std::size_t at = 0; at < out.size(); at += period)
        GALLEY_TRY(reader.read(out.subspan(at, std::min(period, out.size() - at))));
    return {};
}

galley::Buffer wav_of(const galley::SoundShape& shape, std::span<const float> samples) {
    const auto size = static_cast<std::uint32_t>(samples.size() * 2);
    const std::uint32_t frame_size = shape.channels * 2;
    galley::Buffer file;
    galley::ByteWriter out(file);
    out.raw(galley::bytes_of("RIFF"));
    out.value(size + 36);
    out.raw(galley::bytes_of("WAVEfmt "));
    out.value(std::array{16U, 1U | shape.channels << 16, shape.rate, shape.rate * frame_size,
                         frame_size | 16U << 16});
    out.raw(galley::bytes_of("data"));
    out.value(size);
    for (const float sample : samples)
        out.value(
            static_cast<std::int16_t>(std::clamp(std::lrint(sample * 32768), -32768L, 32767L)));
    return file;
}

galley::Result<void> run(std::span<char*> arguments) {
    galley::Vfs vfs;
    vfs.mount("/content", galley::host_directory(arguments[0]));
    GALLEY_LET(galley::Registry assets, galley::Registry::open(vfs, "/content"));
    const auto sound = assets.load<galley::Sound>(arguments[1]);
    while (sound.loading()) assets.update();
    if (sound.failed()) return sound.error();

    const bool whole = arguments.size() == 3;
    const std::uint64_t first = whole ? 0 : std::strtoull(arguments[3], nullptr, 10);
    const std::uint64_t frames =
        whole ? sound->shape().frames : std::strtoull(arguments[4], nullptr, 10);
    if (frames > INT32_MAX / sound->shape().channels)
        return galley::Error{galley::ErrorCode::limit, "a WAV file does not hold so many frames"};
    std::vector<float> samples(frames * sound->shape().channels);
    switch (sound->codec()) {
    case galley::SoundCodec::pcm16:
    case galley::SoundCodec::float32: play_pcm(*sound, first, !whole, samples); break;
    case galley::SoundCodec::opus: GALLEY_TRY(play_opus(*sound, first, !whole, samples)); break;
    default: // a game hands `sound->data()` to a decoder of its own
        return galley::Error{galley::ErrorCode::unsupported,
                             galley::concat("the sound was passed through as ",
                                            name_of(sound->codec()),
                                            "; cook it with audio.format = \"opus\" or \"pcm16\"")};
    }
    std::ofstream file(arguments[2], std::ios::binary);
    if (file << galley::text_of(wav_of(sound->shape(), samples)) << std::flush) return {};
    return galley::Error{galley::ErrorCode::io, galley::concat("cannot write ", arguments[2])};
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 4 && argc != 6) {
        std::cerr << "usage: sound_to_wav COOKED_FOLDER ADDRESS FILE.wav [FIRST_FRAME FRAMES]\n";
        return 2;
    }
    const galley::Result<void> done = run({argv + 1, argv + argc});
    if (!done) std::cerr << "sound_to_wav: " << done.error().message << '\n';
    return done ? 0 : 1;
}
