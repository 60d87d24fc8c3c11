// An MP3 file is a run of frames and has no container, so it is whole if each frame leads to the
// next and no more of them follow behind a gap.

#include "processors/audio/sound_file.h"

#include <galley/core/text.h>

namespace galley {
namespace {

struct Mp3Frame {
    std::size_t size = 0;
    std::uint32_t samples = 0;
    std::uint32_t rate = 0;
    std::size_t side_info_size = 0;
};

/// In kbit/s.
std::uint32_t bitrate_of(bool first_version, unsigned layer, unsigned index) {
    constexpr std::uint16_t layer3[] = {32,  40,  48,  56,  64,  80,  96,
                                        112, 128, 160, 192, 224, 256, 320};
    constexpr std::uint16_t layer2[] = {32,  48,  56,  64,  80,  96,  112,
                                        128, 160, 192, 224, 256, 320, 384};
    constexpr std::uint16_t later[] = {8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160};
    return (!first_version ? later : layer == 3 ? layer3 : layer2)[index - 1];
}

/// The frame of layer II or III whose header is at `at`. Its end may lie past that of `bytes`.
std::optional<Mp3Frame> frame_at(Bytes bytes, std::size_t at) {
    if (!fits(at, 4, bytes.size()) || bytes[at] != 0xFF || bytes[at + 1] < 0xE0)
        return std::nullopt;
    const unsigned version = bytes[at + 1] >> 3 & 3U; // 3 is MPEG-1, 2 is MPEG-2, 0 is MPEG-2.5
    const unsigned layer = 4 - (bytes[at + 1] >> 1 & 3U);
    const unsigned bitrate = bytes[at + 2] >> 4;
    const unsigned rate = bytes[at + 2] >> 2 & 3U;
    if (version == 1 || (layer != 2 && layer != 3) || bitrate == 0 || bitrate == 15 || rate == 3)
        return std::nullopt;

    constexpr std::uint32_t rates[] = {44100, 48000, 32000};
    const bool first_version = version == 3;
    const bool mono = bytes[at + 3] >> 6 == 3;
    Mp3Frame frame = {.samples = first_version || layer == 2 ? 1152U : 576U,
                      .rate = rates[rate] >> (version == 0 ? 2 : 3 - version),
                      .side_info_size = first_version ? (mono ? 17U : 32U) : (mono ? 9U : 17U)};
    frame.size = frame.samples * 125 * bitrate_of(first_version, layer, bitrate) / frame.rate +
                 (bytes[at + 2] >> 1 & 1U);
    return frame;
}

/// Where the first run starts that is too long for chance, from `from` up to `to`.
std::optional<std::size_t> find_frames(Bytes bytes, std::size_t from, std::size_t to) {
    for (std::size_t start = from; start < std::min(to, bytes.size()); ++start) {
        std::size_t at = start;
        for (int count = 1; const std::optional<Mp3Frame> frame = frame_at(bytes, at); ++count) {
            at += frame->size;
            if (count == 4) return start;
        }
    }
    return std::nullopt;
}

/// An encoder may fill the first frame with a count of the others, in place of sound.
struct InfoFrame {
    std::optional<std::uint32_t> count = {};
};

std::optional<InfoFrame> info_in(Bytes frame, std::size_t side_info_size) {
    if (frame.size() < 4 + side_info_size + 12) return std::nullopt;
    const Bytes info = frame.subspan(4 + side_info_size, 12);
    if (!text_of(info).starts_with("Xing") && !text_of(info).starts_with("Info"))
        return std::nullopt;
    std::uint32_t count = 0;
    for (const std::uint8_t byte : info.last(4)) count = count << 8 | byte;
    return (info[7] & 1) != 0 && count != 0 ? InfoFrame{count} : InfoFrame();
}

Result<SoundFile> walk_frames(Bytes file, std::size_t start) {
    const Mp3Frame first = *frame_at(file, start);
    std::size_t at = start;
    std::uint64_t count = 0;
    for (; const std::optional<Mp3Frame> frame = frame_at(file, at); at += frame->size, ++count) {
        if (!fits(at, frame->size, file.size()))
            return cut_short(concat("it ends within the MP3 frame at byte ", at));
        if (frame->rate != first.rate)
            return Error{ErrorCode::unsupported, concat("its rate changes at byte ", at)};
    }
    if (const std::optional<std::size_t> more = find_frames(file, at, file.size())) {
        return Error{ErrorCode::invalid, concat("the MP3 stream is damaged: the bytes from ", at,
                                                " to ", *more, " are no frames")};
    }

    SoundFile sound = {SoundCodec::mp3, file.subspan(start, at - start)};
    const auto info = info_in(sound.stream.first(first.size), first.side_info_size);
    if (info) --count;
    if (!info || !info->count) {
        sound.unstated_frames = count * first.samples;
    } else if (count + 1 < *info->count) { // some encoders count that frame too
        return cut_short(concat("it has ", count, " of ", *info->count, " MP3 frames"));
    } else if (count > *info->count + 1) {
        return Error{ErrorCode::invalid,
                     concat("it has ", count, " MP3 frames and its header says ", *info->count,
                            ", as when files are joined; encode it again")};
    }
    return sound;
}

} // namespace

std::optional<Result<SoundFile>> open_mp3(Bytes file, Bytes stream) {
    constexpr std::size_t longest_padding = 65536;
    std::size_t start = file.size() - stream.size();
    while (start < file.size() && file[start] == 0) ++start;
    const std::optional<Mp3Frame> first = frame_at(file, start);
    // A run right at the start counts even if it is short.
    if (first && (start + first->size >= file.size() || frame_at(file, start + first->size)))
        return walk_frames(file, start);
    const std::optional<std::size_t> found = find_frames(file, start, start + longest_padding);
    if (!found) return std::nullopt;
    return walk_frames(file, *found);
}

} // namespace galley
