// What lies around the samples of a sound file. libsndfile plays what it can of a file that is cut
// short or damaged, without a word, and does not tell every loop; so the containers are walked
// here first.

#pragma once

#include <galley/formats/audio.h>

#include <vector>

namespace galley {

/// The kinds of file that are read.
enum class SoundContainer : std::uint8_t { unknown, wav, flac, ogg, mp3 };

/// Judged by a file's first bytes.
[[nodiscard]] SoundContainer container_of(Bytes head);

/// A file whose container is whole.
struct SoundFile {
    SoundCodec codec = SoundCodec::wav;
    Bytes stream; ///< without the tags around it
    std::optional<std::uint32_t> speakers = {};
    std::optional<std::uint64_t> loop_start = {};
    std::optional<std::uint64_t> loop_end = {}; ///< left out for the end of the sound

    /// Counted, for an MP3 file that does not state it.
    std::optional<std::uint64_t> unstated_frames = {};

    /// Of a WAV file whose last block of ADPCM is padded: the frames before the padding.
    std::optional<std::uint64_t> unpadded_frames = {};
    std::vector<std::string> warnings = {};

    /// Whether its codec has thrown detail away.
    [[nodiscard]] bool is_lossy() const {
        return codec != SoundCodec::wav && codec != SoundCodec::flac;
    }

    /// The loop within `frames`. One that lies outside is mended or dropped, with a warning.
    [[nodiscard]] std::optional<SoundLoop> settle_loop(std::uint64_t frames);
};

/// Tells the kind by the content, whatever the file is called. `bytes` may be untrusted.
[[nodiscard]] Result<SoundFile> open_sound_file(Bytes bytes);

/// The same for one kind, whose signature `bytes` start with.
[[nodiscard]] Result<SoundFile> open_wav(Bytes bytes);
[[nodiscard]] Result<SoundFile> open_flac(Bytes bytes);
[[nodiscard]] Result<SoundFile> open_ogg(Bytes bytes);

/// `stream` is the end of `file`, from behind its tags. Nothing if no MP3 frames are near its
/// start.
[[nodiscard]] std::optional<Result<SoundFile>> open_mp3(Bytes file, Bytes stream);

/// The error for a file of which `what` says how much is missing.
[[nodiscard]] Error cut_short(std::string_view what);

} // namespace galley
