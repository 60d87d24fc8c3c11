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

OpusReader::OpusReader(const SoundView& sound)
    : sound_(sound), loop_(sound.shape().loop.value_or(SoundLoop{0, sound.shape().frames})) {}

Result<OpusReader> OpusReader::open(const SoundView& sound) {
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
    const std::size_t channels = sound_.shape().channels;
    const std::size_t wanted = samples.size() / channels;
    std::size_t done = 0;
    while (done < wanted) {
        if (looping_ && position_ == loop_.end) position_ = loop_.start;
        const bool in_loop = looping_ && position_ < loop_.end;
        const std::uint64_t end = in_loop ? loop_.end : sound_.shape().frames;
        if (position_ == end) break;
        GALLEY_TRY(reach(packet_of(position_)));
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

Result<void> OpusReader::reach(std::uint64_t packet) {
    if (cursor_.next_packet == packet + 1) return {};
    if (at_loop_start_.next_packet == packet + 1) {
        cursor_ = at_loop_start_;
        return {};
    }
    const std::uint64_t first = packet - std::min(packet, pre_roll / packet_frames);
    if (cursor_.next_packet > packet || cursor_.next_packet < first) restart_at(first);
    while (cursor_.next_packet <= packet) GALLEY_TRY(decode_next());
    if (packet == packet_of(loop_.start)) at_loop_start_ = cursor_;
    return {};
}

void OpusReader::restart_at(std::uint64_t packet) {
    opus_multistream_decoder_ctl(decoder_in(cursor_.decoder), OPUS_RESET_STATE);
    cursor_.next_packet = packet;
    cursor_.rest_of_chunk = {};
}

Result<void> OpusReader::decode_next() {
    const std::uint64_t packet = cursor_.next_packet;
    ByteReader in(cursor_.rest_of_chunk);
    if (cursor_.rest_of_chunk.empty()) {
        const std::uint64_t per_chunk = sound_.chunk_frames() / packet_frames;
        const std::uint64_t index = packet == 0 ? 0 : (packet - 1) / per_chunk;
        in = ByteReader(sound_.chunk(static_cast<std::size_t>(index)).bytes);
        for (std::uint64_t i = index == 0 ? 0 : index * per_chunk + 1; i < packet; ++i) in.blob();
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
    cursor_.rest_of_chunk = in.rest();
    return {};
}

} // namespace galley
