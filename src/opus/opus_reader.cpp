#include <galley/opus/opus_reader.h>

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>

#include <opus_multistream.h>

#include <algorithm>

namespace galley {
namespace {

constexpr std::uint64_t packet_frames = OpusLayout::packet_frames;

std::uint64_t packet_of(std::uint64_t frame) {
    return frame / packet_frames + 1;
}

/// libopus keeps no pointer in its state, and allows it to be copied.
OpusMSDecoder* decoder_in(Buffer& state) {
    return reinterpret_cast<OpusMSDecoder*>(state.data());
}

} // namespace

OpusReader::OpusReader(const SoundIndex& sound)
    : sound_(sound), loop_(sound.shape().loop.value_or(SoundLoop{0, sound.shape().frames})) {}

Result<OpusReader> OpusReader::open(const SoundView& sound) {
    GALLEY_LET(OpusReader reader, open(static_cast<const SoundIndex&>(sound)));
    reader.data_ = sound.data();
    return reader;
}

Result<OpusReader> OpusReader::open(const SoundIndex& sound) {
    if (sound.codec() != SoundCodec::opus) {
        return Error{ErrorCode::wrong_type,
                     concat("the sound is ", name_of(sound.codec()), ", and not opus")};
    }
    const OpusLayout& layout = sound.opus();
    OpusReader reader(sound);
    Cursor& cursor = reader.cursor_;
    cursor.frames.resize(packet_frames * sound.shape().channels);
    cursor.decoder.resize(static_cast<std::size_t>(
        opus_multistream_decoder_get_size(layout.streams, layout.stereo_streams)));
    const int status = opus_multistream_decoder_init(
        decoder_in(cursor.decoder), OpusLayout::rate, static_cast<int>(layout.mapping.size()),
        layout.streams, layout.stereo_streams, layout.mapping.data());
    if (status != OPUS_OK)
        return Error{ErrorCode::invalid, concat("damaged sound: ", opus_strerror(status))};
    reader.at_loop_start_ = cursor;
    return reader;
}

void OpusReader::seek(std::uint64_t frame) {
    position_ = std::min(frame, sound_.shape().frames);
}

Result<std::size_t> OpusReader::read(std::span<float> samples) {
    return read(samples, [&](std::size_t index) {
        const auto [offset, size] = sound_.chunk_range(index);
        return data_.empty() ? data_ : data_.subspan(offset - sound_.data_range().offset, size);
    });
}

Result<std::size_t> OpusReader::read(std::span<float> samples, ChunkFinder find) {
    const std::size_t channels = sound_.shape().channels;
    const std::size_t wanted = samples.size() / channels;
    std::size_t done = 0;
    while (done < wanted) {
        if (looping_ && position_ == loop_.end) position_ = loop_.start;
        const bool in_loop = looping_ && position_ < loop_.end;
        const std::uint64_t end = in_loop ? loop_.end : sound_.shape().frames;
        if (position_ == end) break;
        GALLEY_LET(const bool is_there, reach(packet_of(position_), find));
        if (!is_there) break;
        const std::uint64_t skipped = position_ % packet_frames;
        const auto count = static_cast<std::size_t>(
            std::min<std::uint64_t>({wanted - done, packet_frames - skipped, end - position_}));
        std::copy_n(&cursor_.frames[skipped * channels], count * channels,
                    &samples[done * channels]);
        done += count;
        position_ += count;
    }
    return done;
}

/// False if a chunk is missing.
Result<bool> OpusReader::reach(std::uint64_t packet, ChunkFinder find) {
    if (cursor_.holds(packet)) return true;
    if (at_loop_start_.holds(packet)) {
        cursor_ = at_loop_start_;
        return true;
    }
    const std::uint64_t first = packet - std::min(packet, pre_roll / packet_frames);
    if (cursor_.next_packet > packet || cursor_.next_packet < first) restart_at(first);
    while (cursor_.next_packet <= packet) {
        GALLEY_LET(const bool is_there, decode_next(find));
        if (!is_there) return false;
    }
    if (packet == packet_of(loop_.start)) at_loop_start_ = cursor_;
    return true;
}

void OpusReader::restart_at(std::uint64_t packet) {
    opus_multistream_decoder_ctl(decoder_in(cursor_.decoder), OPUS_RESET_STATE);
    cursor_.has_frames = false;
    cursor_.next_packet = packet;
    cursor_.offset = 0;
}

Result<bool> OpusReader::decode_next(ChunkFinder find) {
    const std::uint64_t packet = cursor_.next_packet;
    const std::uint64_t per_chunk = sound_.chunk_frames() / packet_frames;
    const std::uint64_t index = packet == 0 ? 0 : (packet - 1) / per_chunk;
    const Bytes chunk = find(static_cast<std::size_t>(index));
    if (chunk.empty()) return false;
    const std::uint64_t first = index == 0 ? 0 : index * per_chunk + 1;
    ByteReader in(chunk);
    if (packet != first && cursor_.offset != 0) {
        in.raw(cursor_.offset);
    } else {
        for (std::uint64_t i = first; i < packet; ++i) in.blob();
    }
    // libopus would take no bytes for a lost packet, and make up a sound.
    const Bytes bytes = in.blob();
    if (bytes.empty() ||
        opus_multistream_decode_float(decoder_in(cursor_.decoder), bytes.data(),
                                      static_cast<opus_int32>(bytes.size()), cursor_.frames.data(),
                                      packet_frames, 0) != packet_frames) {
        restart_at(0);
        return Error{ErrorCode::invalid, concat("damaged sound: packet ", packet, " is no Opus")};
    }
    cursor_.next_packet = packet + 1;
    cursor_.has_frames = true;
    cursor_.offset = chunk.size() - in.rest().size();
    return true;
}

} // namespace galley
