#include "processors/audio/isolated/sound_decoder.h"

#include "processors/audio/audio_settings.h"

#include <galley/core/text.h>

#include <sndfile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <memory>

namespace galley {
namespace {

/// Bytes as the file that libsndfile asks for.
struct MemoryFile {
    Bytes bytes;

    /// libsndfile guesses the length of an MP3 stream that states none from this and the first
    /// frame's bit rate, and then stops at its guess. A greater size lets it reach the real end.
    sf_count_t claimed_size = 0;
    sf_count_t position = 0;

    static sf_count_t size(void* self) { return static_cast<MemoryFile*>(self)->claimed_size; }
    static sf_count_t tell(void* self) { return static_cast<MemoryFile*>(self)->position; }

    static sf_count_t seek(sf_count_t offset, int from, void* self) {
        const sf_count_t base = from == SEEK_SET ? 0 : from == SEEK_CUR ? tell(self) : size(self);
        if (offset < -base || offset > SF_COUNT_MAX - base) return -1;
        return static_cast<MemoryFile*>(self)->position = base + offset;
    }

    static sf_count_t read(void* to, sf_count_t count, void* self) {
        MemoryFile& file = *static_cast<MemoryFile*>(self);
        const auto real_size = static_cast<sf_count_t>(file.bytes.size());
        const bool real = file.position <= real_size;
        count = std::min(count, (real ? real_size : file.claimed_size) - file.position);
        if (count <= 0) return 0;
        auto* out = static_cast<std::uint8_t*>(to);
        if (real) {
            std::copy_n(file.bytes.begin() + file.position, count, out);
        } else {
            std::fill_n(out, count, 0); // where it looks for a tag
        }
        file.position += count;
        return count;
    }
};

using Decoder = std::unique_ptr<SNDFILE, int (*)(SNDFILE*)>;

Error undecodable(std::string_view where, SNDFILE* decoder) {
    std::string_view reason = sf_strerror(decoder);
    if (reason.starts_with("Error : ")) reason.remove_prefix(8);
    if (reason.ends_with('.')) reason.remove_suffix(1);
    return {ErrorCode::invalid, concat("it cannot be decoded", where, ": ", reason)};
}

Result<SoundShape> shape_of(const SF_INFO& info, const SoundFile& file) {
    SoundShape shape = {static_cast<std::uint32_t>(info.channels),
                        static_cast<std::uint32_t>(info.samplerate)};
    if (shape.channels > SoundShape::max_channels) {
        return Error{ErrorCode::limit, concat("it has ", shape.channels, " channels, and at most ",
                                              SoundShape::max_channels, " are read")};
    }
    if (shape.rate < AudioSettings::least_rate || shape.rate > AudioSettings::most_rate) {
        return Error{ErrorCode::limit, concat("its rate is ", shape.rate, " Hz, and those from ",
                                              AudioSettings::least_rate, " to ",
                                              AudioSettings::most_rate, " are read")};
    }
    const bool stated =
        file.speakers &&
        (*file.speakers == 0 ? info.channels > 2 : std::popcount(*file.speakers) == info.channels);
    shape.speakers = stated ? *file.speakers : usual_speakers(shape.channels);
    return shape;
}

/// Vorbis has the centre between the front pair, and the LFE last.
void reorder_from_vorbis(Samples& sound) {
    using Order = std::array<std::uint8_t, 8>;
    constexpr Order from_three_on[] = {
        {0, 2, 1},          {0, 1, 2, 3},          {0, 2, 1, 3, 4},
        {0, 2, 1, 5, 3, 4}, {0, 2, 1, 6, 5, 3, 4}, {0, 2, 1, 7, 5, 6, 3, 4}};
    const std::uint32_t channels = sound.shape.channels;
    if (channels < 3 || channels > 8 || sound.shape.speakers != usual_speakers(channels)) return;
    std::array<float, 8> frame = {};
    for (std::size_t at = 0; at < sound.values.size(); at += channels) {
        std::copy_n(&sound.values[at], channels, frame.begin());
        for (std::size_t i = 0; i < channels; ++i)
            sound.values[at + i] = frame[from_three_on[channels - 3][i]];
    }
}

/// Asks for no more than `length`, since the FLAC decoder would stumble over a tag that follows.
Result<void> read_to_end(SNDFILE* decoder, sf_count_t length, bool keep, Samples& sound) {
    constexpr float far_past_full_scale = 1e12F; // and yet no sum of such overflows
    constexpr sf_count_t block_frames = 4096;
    const std::size_t channels = sound.shape.channels;
    std::vector<float> block(block_frames * channels);
    while (true) {
        const sf_count_t wanted =
            std::min(block_frames, length - static_cast<sf_count_t>(sound.shape.frames));
        const auto count = static_cast<std::size_t>(sf_readf_float(decoder, block.data(), wanted));
        if (sf_error(decoder) != SF_ERR_NO_ERROR)
            return undecodable(concat(" past frame ", sound.shape.frames + count), decoder);
        if (count == 0) return {};
        const std::span values(block.data(), count * channels);
        const auto wild = std::ranges::find_if_not(
            values, [](float value) { return std::abs(value) < far_past_full_scale; });
        if (wild != values.end()) {
            const std::size_t frame = static_cast<std::size_t>(wild - values.begin()) / channels;
            return Error{
                ErrorCode::invalid,
                concat("a sample of frame ", sound.shape.frames + frame, " is ", double{*wild})};
        }
        if (keep) sound.values.insert(sound.values.end(), values.begin(), values.end());
        sound.shape.frames += count;
    }
}

} // namespace

Result<Samples> decode_sound(const SoundFile& file, FunctionRef<bool(const SoundShape&)> keep) {
    constexpr sf_count_t widest_bitrate_ratio = 32;
    const auto size = static_cast<sf_count_t>(file.stream.size());
    MemoryFile memory = {file.stream, file.unstated_frames ? size * widest_bitrate_ratio : size};
    SF_VIRTUAL_IO io = {MemoryFile::size, MemoryFile::seek, MemoryFile::read, nullptr,
                        MemoryFile::tell};
    SF_INFO info = {};
    const Decoder decoder(sf_open_virtual(&io, SFM_READ, &info, &memory), sf_close);
    if (!decoder) return undecodable("", nullptr);
    if (file.codec == SoundCodec::ogg_opus) {
        // Lengths and loops count at this rate, whichever the encoder was given.
        int rate = OpusLayout::rate;
        sf_command(decoder.get(), SFC_SET_ORIGINAL_SAMPLERATE, &rate, sizeof rate);
        sf_command(decoder.get(), SFC_GET_CURRENT_SF_INFO, &info, sizeof info);
    }
    if (file.unpadded_frames) info.frames = static_cast<sf_count_t>(*file.unpadded_frames);

    Samples sound;
    GALLEY_LET(sound.shape, shape_of(info, file));
    const std::uint64_t promised = file.unstated_frames.value_or(
        info.frames == SF_COUNT_MAX ? 0 : static_cast<std::uint64_t>(info.frames));
    const bool kept = keep(sound.shape);
    // A damaged header may promise anything.
    if (kept)
        sound.values.reserve(std::min(promised, file.stream.size() * 8) * sound.shape.channels);
    GALLEY_TRY(read_to_end(decoder.get(), info.frames, kept, sound));
    if (sound.shape.frames < promised)
        return cut_short(concat("it has ", sound.shape.frames, " of ", promised, " frames"));
    if (sound.shape.frames == 0) return Error{ErrorCode::invalid, "it holds no samples"};
    if (container_of(file.stream) == SoundContainer::ogg) reorder_from_vorbis(sound);
    return sound;
}

} // namespace galley
