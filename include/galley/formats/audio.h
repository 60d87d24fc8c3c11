// An `AUD` payload: a sound, cut into chunks of one length in time, so that finding a frame is a
// division. The samples come last, and the table says where in the payload each chunk lies, so a
// long sound can be played from ranged reads.
//
//   SOND  one record: codec, channels, rate, length, loop and the length of a chunk
//   SEEK  u64 for each chunk: where it starts in DATA
//   OPUS  for Opus: u8 streams, u8 how many of them are stereo, u8 for each channel as in RFC 7845
//   DATA  the chunks, with nothing between them
//
// A PCM chunk is interleaved frames. An Opus chunk is packets of 20 ms, each behind its size as a
// varint. The encoder's delay is padded to one whole packet, which leads chunk 0 and is decoded but
// not played; so a packet never straddles two chunks. A file that was passed through is one chunk.

#pragma once

#include <galley/core/byte_range.h>
#include <galley/core/result.h>
#include <galley/formats/asset_type.h>

#include <optional>

namespace galley {

/// How samples are stored. From `wav` on, the data is a whole file for the game's own decoder.
enum class SoundCodec : std::uint8_t {
    pcm16,
    float32, ///< full scale is 1
    opus,    ///< for `OpusReader`
    wav,
    flac,
    ogg_vorbis,
    ogg_opus,
    mp3,
};

/// The enumerator's name: "pcm16".
[[nodiscard]] std::string_view name_of(SoundCodec codec);

/// Frames that repeat: after the one before `end` comes `start`.
struct SoundLoop {
    std::uint64_t start = 0;
    std::uint64_t end = 0;

    friend bool operator==(SoundLoop, SoundLoop) = default;
};

/// All about a sound but its samples. A frame is one sample of each channel.
struct SoundShape {
    static constexpr std::uint32_t max_channels = 255;

    std::uint32_t channels = 1;
    std::uint32_t rate = 48000; ///< frames a second
    std::uint64_t frames = 0;
    std::optional<SoundLoop> loop = {}; ///< not empty, and within `frames`

    /// A WAVE channel mask, whose bits from the lowest are the channels in their order: front left,
    /// front right, centre, LFE, back left, back right, and so on. 0 if they are no speakers' own.
    /// An Ogg file that was passed through still decodes in the order of Vorbis.
    std::uint32_t speakers = 0;

    friend bool operator==(const SoundShape&, const SoundShape&) = default;
};

/// A stretch of a sound, and where it lies.
struct SoundChunk {
    std::uint64_t first_frame = 0;
    std::uint64_t frames = 0;
    std::uint64_t offset = 0; ///< of `bytes`, from the start of the payload
    Bytes bytes;
};

/// How the channels of an Opus sound are spread over its streams.
struct OpusLayout {
    static constexpr std::uint32_t rate = 48000;
    static constexpr std::uint32_t packet_frames = 960;

    std::uint8_t streams = 0;
    std::uint8_t stereo_streams = 0; ///< these come first
    Bytes mapping = {};              ///< for each channel, its index among those of the streams
};

/// What the head of a cooked sound says: all but its samples, and where those lie. Valid while the
/// bytes that it was opened on live.
class SoundIndex {
public:
    /// What a catalog must say of an asset for it to be opened as this.
    [[nodiscard]] static AssetType type();

    /// How many bytes `open` needs, given a start of the payload that holds its table of chunks.
    [[nodiscard]] static std::uint64_t head_size(Bytes start);

    /// Checks every field and offset, so `head` may be untrusted.
    [[nodiscard]] static Result<SoundIndex> open(Bytes head, std::uint64_t payload_size);

    /// How the samples are to be read.
    [[nodiscard]] SoundCodec codec() const { return codec_; }
    /// Its channels, rate, length and loop.
    [[nodiscard]] const SoundShape& shape() const { return shape_; }
    /// Without streams unless the codec is `opus`.
    [[nodiscard]] const OpusLayout& opus() const { return opus_; }

    /// The length of every chunk but the last; at least 1. Frame `f` is in chunk `f / that`.
    [[nodiscard]] std::uint64_t chunk_frames() const { return chunk_frames_; }
    /// 0 only for a sound without frames.
    [[nodiscard]] std::size_t chunk_count() const { return starts_.size(); }
    /// Where in the payload a chunk lies. `index` must be below `chunk_count()`.
    [[nodiscard]] ByteRange chunk_range(std::size_t index) const;
    /// Where all of them lie.
    [[nodiscard]] ByteRange data_range() const { return data_; }

private:
    SoundIndex() = default;
    [[nodiscard]] Result<void> check_chunks() const;

    SoundCodec codec_ = SoundCodec::pcm16;
    SoundShape shape_;
    OpusLayout opus_;
    std::uint64_t chunk_frames_ = 1;
    std::span<const std::uint64_t> starts_;
    ByteRange data_;
};

/// A cooked sound, viewed in place. Valid while the bytes that it was opened on live.
class SoundView : public SoundIndex {
public:
    /// `payload` may be untrusted. It touches no sample: a codec checks its own data.
    [[nodiscard]] static Result<SoundView> open(Bytes payload);

    /// All chunks, in one piece.
    [[nodiscard]] Bytes data() const { return bytes_at(data_range()); }
    /// Every frame, interleaved; empty unless the codec is `pcm16`.
    [[nodiscard]] std::span<const std::int16_t> pcm16() const;
    /// Every frame, interleaved; empty unless the codec is `float32`.
    [[nodiscard]] std::span<const float> float32() const;

    /// `index` must be below `chunk_count()`.
    [[nodiscard]] SoundChunk chunk(std::size_t index) const;

private:
    SoundView(const SoundIndex& index, Bytes payload) : SoundIndex(index), payload_(payload) {}

    [[nodiscard]] Bytes bytes_at(ByteRange range) const {
        return payload_.subspan(range.offset, range.size);
    }

    Bytes payload_;
};

/// All that a sound is written from. Someone else owns it.
struct SoundContent {
    SoundCodec codec = SoundCodec::pcm16;
    SoundShape shape;
    std::uint64_t chunk_frames = 1;
    std::span<const std::uint64_t> chunk_starts; ///< in `data`
    Bytes data;
    OpusLayout opus = {};
};

/// A payload for `SoundView`.
[[nodiscard]] Buffer write_sound(const SoundContent& sound);

} // namespace galley
