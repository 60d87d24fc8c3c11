#include "processors/audio/sound_file.h"

#include <galley/core/text.h>

namespace galley {
namespace {

/// Taggers put these before any kind of file.
Bytes without_id3_tags(Bytes bytes) {
    constexpr std::size_t header_size = 10;
    while (bytes.size() >= header_size && text_of(bytes).starts_with("ID3")) {
        std::size_t size = 0;
        for (const std::uint8_t part : bytes.subspan(6, 4)) size = size << 7 | (part & 0x7FU);
        const bool has_footer = (bytes[5] & 0x10) != 0;
        bytes = bytes.subspan(std::min(bytes.size(), size + header_size * (has_footer ? 2 : 1)));
    }
    return bytes;
}

} // namespace

Error cut_short(std::string_view what) {
    return {ErrorCode::invalid, concat("the file is cut short: ", what)};
}

SoundContainer container_of(Bytes head) {
    const std::string_view text = text_of(without_id3_tags(head));
    if (text.size() >= 12 && text.substr(8, 4) == "WAVE" &&
        (text.starts_with("RIFF") || text.starts_with("RIFX") || text.starts_with("RF64"))) {
        return SoundContainer::wav;
    }
    if (text.starts_with("fLaC")) return SoundContainer::flac;
    if (text.starts_with("OggS")) return SoundContainer::ogg;
    return text.size() < head.size() || text.starts_with('\xFF') ? SoundContainer::mp3
                                                                 : SoundContainer::unknown;
}

Result<SoundFile> open_sound_file(Bytes bytes) {
    const Bytes stream = without_id3_tags(bytes);
    if (stream.empty()) return cut_short("nothing follows its ID3 tag");
    const SoundContainer container = container_of(stream);
    if (container == SoundContainer::wav) return open_wav(stream);
    if (container == SoundContainer::flac) return open_flac(stream);
    if (container == SoundContainer::ogg) return open_ogg(stream);
    if (std::optional<Result<SoundFile>> mp3 = open_mp3(bytes, stream)) return *std::move(mp3);
    return Error{ErrorCode::invalid, "by its content it is no WAV, FLAC, Ogg or MP3 file"};
}

std::optional<SoundLoop> SoundFile::settle_loop(std::uint64_t frames) {
    if (!loop_start && !loop_end) return std::nullopt;
    const SoundLoop loop = {loop_start.value_or(0), loop_end.value_or(frames)};
    const std::string place = concat("the loop from frame ", loop.start, " to ", loop.end);
    if (loop.start >= std::min(loop.end, frames)) {
        warnings.push_back(concat(place, " holds none of the ", frames, " frames, and is dropped"));
        return std::nullopt;
    }
    // Editors disagree on whether the end is included, so one too many is no mistake.
    if (loop.end > frames + 1)
        warnings.push_back(concat(place, " is made to end with the sound, at ", frames));
    return SoundLoop{loop.start, std::min(loop.end, frames)};
}

} // namespace galley
