// Plays a sound that was cooked to Opus. It is the target `galley::opus`, the only one that needs
// libopus.
//
// An Opus packet depends on those before it, less with each. After a seek the reader therefore
// decodes a stretch that it does not play. For a loop it keeps a copy of the decoder as it was at
// the start, so that going round costs nothing and each round has the same samples.

#pragma once

#include <galley/formats/audio.h>

#include <vector>

namespace galley {

/// A position in a sound. It is for one thread at a time, and allocates only when it is opened,
/// copied or fails. Valid while the bytes of its sound live.
class OpusReader {
public:
    /// A seek to frame `f` reads the chunks that hold the frames from `f - pre_roll` on.
    static constexpr std::uint32_t pre_roll = 20 * OpusLayout::packet_frames;

    /// At the first frame. The error is `wrong_type` if `sound` has another codec.
    [[nodiscard]] static Result<OpusReader> open(const SoundView& sound);

    /// Fills `samples` with whole interleaved frames, and gives their number, which is less than
    /// would fit only at the end. The error is for a damaged packet.
    [[nodiscard]] Result<std::size_t> read(std::span<float> samples);

    /// Makes `frame` the next to be read, or the end if it lies past that.
    void seek(std::uint64_t frame);

    /// The frame that is read next.
    [[nodiscard]] std::uint64_t position() const { return position_; }

    /// Whether reading goes round at the end of the sound's loop, or of all of it if it has none.
    /// At first it does not. Turned off again, it plays on to the end.
    void set_looping(bool looping) { looping_ = looping; }

private:
    /// All that decoding one packet after another changes. Packet 0 is the one that is not played.
    struct Cursor {
        Buffer decoder;
        std::vector<float> frames;     ///< of the packet before `next_packet`
        std::uint64_t next_packet = 0; ///< 0 if `frames` holds nothing
        Bytes rest_of_chunk;
    };

    explicit OpusReader(const SoundView& sound);
    [[nodiscard]] Result<void> reach(std::uint64_t packet);
    void restart_at(std::uint64_t packet);
    [[nodiscard]] Result<void> decode_next();

    SoundView sound_;
    SoundLoop loop_;
    std::uint64_t position_ = 0;
    bool looping_ = false;
    Cursor cursor_;
    Cursor at_loop_start_;
};

} // namespace galley
