#include <galley/formats/audio.h>

#include "formats/chunk_table.h"
#include "formats/records.h"

#include <algorithm>

namespace galley {
namespace {

using namespace records;

constexpr std::string_view codec_names[] = {"pcm16", "float32",    "opus",     "wav",
                                            "flac",  "ogg_vorbis", "ogg_opus", "mp3"};

/// Years of sound, and few enough that no size in bytes overflows.
constexpr std::uint64_t max_frames = std::uint64_t{1} << 48;

struct HeadRecord {
    std::uint32_t codec = 0;
    std::uint32_t channels = 0;
    std::uint32_t rate = 0;
    std::uint32_t speakers = 0;
    std::uint64_t frames = 0;
    std::uint64_t loop_start = 0;
    std::uint64_t loop_end = 0; ///< 0 without a loop
    std::uint64_t chunk_frames = 0;
};

static_assert(sizeof(HeadRecord) == 48);

struct Records {
    HeadRecord head;
    std::uint64_t chunk_start = 0;
};

void describe(StructType<HeadRecord>& type) {
    type.field("codec", &HeadRecord::codec, {})
        .field("channels", &HeadRecord::channels, {})
        .field("rate", &HeadRecord::rate, {})
        .field("speakers", &HeadRecord::speakers, {})
        .field("frames", &HeadRecord::frames, {})
        .field("loop_start", &HeadRecord::loop_start, {})
        .field("loop_end", &HeadRecord::loop_end, {})
        .field("chunk_frames", &HeadRecord::chunk_frames, {});
}

void describe(StructType<Records>& type) {
    type.field("SOND", &Records::head, {}).field("SEEK", &Records::chunk_start, {});
}

Result<SoundShape> shape_of(const HeadRecord& head) {
    const auto speakers = static_cast<std::uint32_t>(std::popcount(head.speakers));
    if (head.channels == 0 || head.channels > SoundShape::max_channels ||
        (speakers != 0 && speakers != head.channels)) {
        return damaged("sound", "its channels are malformed");
    }
    if (head.rate == 0 || head.frames > max_frames || head.chunk_frames == 0 ||
        head.chunk_frames > max_frames) {
        return damaged("sound", "its rate or length is malformed");
    }
    SoundShape shape = {head.channels, head.rate, head.frames, std::nullopt, head.speakers};
    if (head.loop_end == 0) return shape;
    if (head.loop_start >= head.loop_end || head.loop_end > head.frames)
        return damaged("sound", "its loop is malformed");
    shape.loop = {head.loop_start, head.loop_end};
    return shape;
}

Result<OpusLayout> opus_layout_of(Bytes chunk, const HeadRecord& head) {
    ByteReader in(chunk);
    const OpusLayout layout = {in.value<std::uint8_t>(), in.value<std::uint8_t>(), in.rest()};
    const auto exists = [&](std::uint8_t index) {
        return index < layout.streams + layout.stereo_streams;
    };
    if (layout.stereo_streams > layout.streams || layout.mapping.size() != head.channels ||
        !std::all_of(layout.mapping.begin(), layout.mapping.end(), exists) ||
        head.rate != OpusLayout::rate || head.chunk_frames % OpusLayout::packet_frames != 0) {
        return damaged("sound", "its Opus layout is malformed");
    }
    return layout;
}

template <class T>
std::span<const T> array_in(Bytes data) {
    return {reinterpret_cast<const T*>(data.data()), data.size() / sizeof(T)};
}

} // namespace

std::string_view name_of(SoundCodec codec) {
    return codec_names[static_cast<std::size_t>(codec)];
}

AssetType SoundIndex::type() {
    return {"AUD", 1, type_of<Records>().signature};
}

std::uint64_t SoundIndex::head_size(Bytes start) {
    const Result<ChunkTable> chunks = ChunkTable::open(start, std::nullopt);
    return chunks ? chunks->find("DATA").value_or(ByteRange()).offset : 0;
}

Result<SoundIndex> SoundIndex::open(Bytes head, std::uint64_t payload_size) {
    GALLEY_LET(const ChunkTable chunks, ChunkTable::open(head, payload_size));
    const Bytes first = chunks.bytes("SOND"), seek = chunks.bytes("SEEK");
    if (first.size() != sizeof(HeadRecord)) return damaged("sound", "its first record is missing");
    const auto record = load<HeadRecord>(first.data());
    if (record.codec >= std::size(codec_names))
        return Error{ErrorCode::unsupported, concat("a sound of the unknown codec ", record.codec)};
    const std::optional<ByteRange> data = chunks.find("DATA");
    if (!data) return damaged("sound", "its samples are missing");
    if (seek.size() % sizeof(std::uint64_t) != 0) return damaged("sound", "its table is malformed");

    SoundIndex index;
    index.codec_ = static_cast<SoundCodec>(record.codec);
    index.chunk_frames_ = record.chunk_frames;
    index.starts_ = array_in<std::uint64_t>(seek);
    index.data_ = *data;
    GALLEY_LET(index.shape_, shape_of(record));
    if (index.codec_ == SoundCodec::opus) {
        GALLEY_LET(index.opus_, opus_layout_of(chunks.bytes("OPUS"), record));
    }
    GALLEY_TRY(index.check_chunks());
    return index;
}

Result<void> SoundIndex::check_chunks() const {
    const std::uint64_t sample_size = codec_ == SoundCodec::pcm16     ? 2
                                      : codec_ == SoundCodec::float32 ? 4
                                                                      : 0;
    const std::uint64_t frame_size = sample_size * shape_.channels;
    // A packet has at least its size, so a length cannot be claimed that the data does not bear.
    const std::uint64_t least_size =
        codec_ == SoundCodec::opus ? shape_.frames / OpusLayout::packet_frames : 0;
    if (starts_.size() != (shape_.frames + chunk_frames_ - 1) / chunk_frames_ ||
        data_.size < least_size || (frame_size != 0 && data_.size != shape_.frames * frame_size))
        return damaged("sound", "its length disagrees with its data");
    for (std::size_t i = 0; i < starts_.size(); ++i) {
        if (starts_[i] >= data_.size || (i == 0 ? starts_[i] != 0 : starts_[i] <= starts_[i - 1]) ||
            (frame_size != 0 && starts_[i] != i * chunk_frames_ * frame_size)) {
            return damaged("sound", concat("chunk ", i, " is malformed"));
        }
    }
    return {};
}

ByteRange SoundIndex::chunk_range(std::size_t index) const {
    assert(index < starts_.size());
    const std::uint64_t end = index + 1 < starts_.size() ? starts_[index + 1] : data_.size;
    return {data_.offset + starts_[index], end - starts_[index]};
}

Result<SoundView> SoundView::open(Bytes payload) {
    GALLEY_LET(const SoundIndex index, SoundIndex::open(payload, payload.size()));
    return SoundView(index, payload);
}

std::span<const std::int16_t> SoundView::pcm16() const {
    return array_in<std::int16_t>(codec() == SoundCodec::pcm16 ? data() : Bytes());
}

std::span<const float> SoundView::float32() const {
    return array_in<float>(codec() == SoundCodec::float32 ? data() : Bytes());
}

SoundChunk SoundView::chunk(std::size_t index) const {
    const std::uint64_t first = index * chunk_frames();
    const ByteRange range = chunk_range(index);
    return {first, std::min(chunk_frames(), shape().frames - first), range.offset, bytes_at(range)};
}

Buffer write_sound(const SoundContent& sound) {
    const SoundShape& shape = sound.shape;
    const SoundLoop loop = shape.loop.value_or(SoundLoop());
    const HeadRecord head = {.codec = static_cast<std::uint32_t>(sound.codec),
                             .channels = shape.channels,
                             .rate = shape.rate,
                             .speakers = shape.speakers,
                             .frames = shape.frames,
                             .loop_start = loop.start,
                             .loop_end = loop.end,
                             .chunk_frames = sound.chunk_frames};
    Buffer opus = {sound.opus.streams, sound.opus.stereo_streams};
    ByteWriter(opus).raw(sound.opus.mapping);
    std::vector<Chunk> chunks = {{"SOND", bytes_of_record(head)},
                                 {"SEEK", bytes_of(sound.chunk_starts)}};
    if (sound.codec == SoundCodec::opus) chunks.push_back({"OPUS", opus});
    chunks.push_back({"DATA", sound.data});
    return write_chunks(chunks);
}

} // namespace galley
