// Plays a sound that was cooked to Opus. It is the target `galley::opus`, the only one that needs
// libopus.
//
// An Opus packet depends on those before it, less with each. After a seek the reader therefore
// decodes a stretch that it does not play. For a loop it keeps a copy of the decoder as it was at
// the start, so that going round costs nothing and each round has the same samples.

#pragma once

#include <galley/core/function_ref.h>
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

    /// The same for a sound that is streamed, and so read with a `ChunkFinder`.
    [[nodiscard]] static Result<OpusReader> open(const SoundIndex& sound);

    /// Fills `samples` with whole interleaved frames, and gives their number, which is less than
    /// would fit only at the end. The error is for a damaged packet.
    [[nodiscard]] Result<std::size_t> read(std::span<float> samples);

    /// Gives the bytes of a chunk, which need last only until its next call; none if they have not
    /// arrived.
    using ChunkFinder = FunctionRef<Bytes(std::size_t index)>;

    /// The same from the chunks that `find` has. It also stops short at one that is missing, and a
    /// later call goes on from there.
    [[nodiscard]] Result<std::size_t> read(std::span<float> samples, ChunkFinder find);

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
        std::vector<float> frames; ///< of the packet before `next_packet`, if `has_frames`
        bool has_frames = false;
        std::uint64_t next_packet = 0;
        std::size_t offset = 0; ///< of that packet in its chunk; 0 if it has to be looked for

        [[nodiscard]] bool holds(std::uint64_t packet) const {
            return has_frames && next_packet == packet + 1;
        }
    };

    explicit OpusReader(const SoundIndex& sound);
    [[nodiscard]] Result<bool> reach(std::uint64_t packet, ChunkFinder find);
    void restart_at(std::uint64_t packet);
    [[nodiscard]] Result<bool> decode_next(ChunkFinder find);

    SoundIndex sound_;
    Bytes data_; ///< empty if the sound is streamed
    SoundLoop loop_;
    std::uint64_t position_ = 0;
    bool looping_ = false;
    Cursor cursor_;
    Cursor at_loop_start_;
};

} // namespace galley
