// Does what a mixer does with a cooked sound, and writes what would be heard to a WAV file.
//
//     sound_to_wav cooked/desktop assets:/Game/music/theme theme.wav [FIRST_FRAME FRAMES]
//
// Given frames, it seeks to the first and goes round the sound's loop for as long as it takes. The
// sound is streamed: only its head and two chunks are in memory at a time.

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

/// The chunk that is being played, and the next one, which is read meanwhile.
class Chunks {
public:
    Chunks(galley::Registry& assets, galley::Ref<galley::SoundIndex> sound)
        : assets_(&assets), sound_(std::move(sound)) {}

    /// None if it cannot be read. A mixer would not wait, but play silence until it is ready.
    galley::Bytes find(std::size_t index) {
        if (playing_.empty() || index != index_) {
            playing_ = !next_.empty() && index == index_ + 1 ? next_ : load(index);
            next_ = index + 1 < sound_->chunk_count() ? load(index + 1) : galley::AnyRef();
            index_ = index;
            assets_->update();
        }
        return assets_->wait(playing_) ? playing_.bytes() : galley::Bytes();
    }

    [[nodiscard]] galley::Result<void> outcome() const {
        return playing_.failed() ? playing_.error() : galley::Result<void>();
    }

private:
    galley::AnyRef load(std::size_t index) {
        return assets_->load_range(sound_, sound_->chunk_range(index), galley::Priority::high);
    }

    galley::Registry* assets_;
    galley::Ref<galley::SoundIndex> sound_;
    galley::AnyRef playing_, next_;
    std::size_t index_ = 0;
};

/// PCM is used where it lies.
void play_pcm(const galley::SoundIndex& sound, Chunks& chunks, std::uint64_t frame, bool looping,
              std::span<float> out) {
    const galley::SoundShape& shape = sound.shape();
    const galley::SoundLoop loop = shape.loop.value_or(galley::SoundLoop{0, shape.frames});
    for (std::size_t at = 0; at < out.size(); ++frame) {
        if (looping && frame == loop.end) frame = loop.start;
        if (frame >= shape.frames) return;
        const galley::Bytes chunk = chunks.find(frame / sound.chunk_frames());
        if (chunk.empty()) return;
        const std::size_t first = frame % sound.chunk_frames() * shape.channels;
        for (std::size_t i = first; i < first + shape.channels; ++i) {
            out[at++] = sound.codec() == galley::SoundCodec::float32
                            ? galley::load<float>(&chunk[i * 4])
                            : static_cast<float>(galley::load<std::int16_t>(&chunk[i * 2])) / 32768;
        }
    }
}

/// Opus is decoded as the device asks for it.
galley::Result<void> play_opus(const galley::SoundIndex& sound, Chunks& chunks, std::uint64_t frame,
                               bool looping, std::span<float> out) {
    GALLEY_LET(galley::OpusReader reader, galley::OpusReader::open(sound));
    reader.seek(frame);
    reader.set_looping(looping);
    const auto find = [&](std::size_t index) { return chunks.find(index); };
    const std::size_t period = std::size_t{512} * sound.shape().channels;
    for (std::size_t at = 0; at < out.size(); at += period)
        GALLEY_TRY(reader.read(out.subspan(at, std::min(period, out.size() - at)), find));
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
    GALLEY_LET(const auto sound, assets.load_now<galley::SoundIndex>(arguments[1]));
    Chunks chunks(assets, sound);

    const bool whole = arguments.size() == 3;
    const std::uint64_t first = whole ? 0 : std::strtoull(arguments[3], nullptr, 10);
    const std::uint64_t frames =
        whole ? sound->shape().frames : std::strtoull(arguments[4], nullptr, 10);
    if (frames > INT32_MAX / sound->shape().channels)
        return galley::Error{galley::ErrorCode::limit, "a WAV file does not hold so many frames"};
    std::vector<float> samples(frames * sound->shape().channels);
    switch (sound->codec()) {
    case galley::SoundCodec::pcm16:
    case galley::SoundCodec::float32: play_pcm(*sound, chunks, first, !whole, samples); break;
    case galley::SoundCodec::opus:
        GALLEY_TRY(play_opus(*sound, chunks, first, !whole, samples));
        break;
    default: // a game hands the bytes of `sound->data_range()` to a decoder of its own
        return galley::Error{galley::ErrorCode::unsupported,
                             galley::concat("the sound was passed through as ",
                                            name_of(sound->codec()),
                                            "; cook it with audio.format = \"opus\" or \"pcm16\"")};
    }
    GALLEY_TRY(chunks.outcome());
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
