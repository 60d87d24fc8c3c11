#include "processors/audio/isolated/opus_encoder.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>

#include <opus_multistream.h>

#include <algorithm>
#include <memory>

namespace galley {
namespace {

constexpr std::int64_t packet_frames = OpusLayout::packet_frames;

/// A left and a right speaker share a stereo stream, and any other channel has one of its own.
OpusLayout plan_streams(const SoundShape& shape, Buffer& mapping) {
    const auto is_paired = [&](std::uint32_t channel) {
        return std::ranges::any_of(
            std::initializer_list{speaker::front_pair, speaker::back_pair, speaker::side_pair},
            [&](std::uint32_t pair) {
                return (shape.speakers & pair) == pair && (speaker_of(shape, channel) & pair) != 0;
            });
    };
    mapping.resize(shape.channels);
    std::uint8_t next = 0;
    for (std::uint32_t i = 0; i < shape.channels; ++i) {
        if (is_paired(i)) mapping[i] = next++;
    }
    const auto pairs = static_cast<std::uint8_t>(next / 2);
    for (std::uint32_t i = 0; i < shape.channels; ++i) {
        if (!is_paired(i)) mapping[i] = next++;
    }
    return {static_cast<std::uint8_t>(next - pairs), pairs, mapping};
}

Error refusal(int code) {
    return {ErrorCode::invalid, concat("the Opus encoder failed: ", opus_strerror(code))};
}

class PacketEncoder {
public:
    [[nodiscard]] static Result<PacketEncoder> open(const OpusLayout& layout,
                                                    std::uint32_t bitrate) {
        const auto channels = static_cast<int>(layout.mapping.size());
        int status = OPUS_OK;
        PacketEncoder encoder(opus_multistream_encoder_create(
            OpusLayout::rate, channels, layout.streams, layout.stereo_streams,
            layout.mapping.data(), OPUS_APPLICATION_AUDIO, &status));
        if (status != OPUS_OK) return refusal(status);
        OpusMSEncoder* state = encoder.state_.get();
        opus_multistream_encoder_ctl(state,
                                     OPUS_SET_BITRATE(static_cast<int>(bitrate) * 1000 * channels));
        opus_multistream_encoder_ctl(state, OPUS_SET_VBR_CONSTRAINT(0));
        opus_multistream_encoder_ctl(state, OPUS_SET_COMPLEXITY(10));
        opus_multistream_encoder_ctl(state, OPUS_GET_LOOKAHEAD(&encoder.delay_));
        encoder.input_.resize(layout.mapping.size() * packet_frames);
        encoder.packet_.resize(layout.streams * std::size_t{1280}); // a frame has 1,275 at most
        return encoder;
    }

    /// Appends the packet that decodes to the frames from `first` on.
    Result<void> add(const Samples& sound, std::int64_t first, Buffer& data) {
        auto value = input_.begin();
        for (std::int64_t frame = 0; frame < packet_frames; ++frame) {
            for (std::uint32_t channel = 0; channel < sound.shape.channels; ++channel)
                *value++ = sound.at(first + delay_ + frame, channel);
        }
        const int size =
            opus_multistream_encode_float(state_.get(), input_.data(), packet_frames,
                                          packet_.data(), static_cast<opus_int32>(packet_.size()));
        if (size < 0) return refusal(size);
        ByteWriter(data).blob(Bytes(packet_).first(static_cast<std::size_t>(size)));
        return {};
    }

private:
    explicit PacketEncoder(OpusMSEncoder* state)
        : state_(state, opus_multistream_encoder_destroy) {}

    std::unique_ptr<OpusMSEncoder, void (*)(OpusMSEncoder*)> state_;
    opus_int32 delay_ = 0;
    std::vector<float> input_;
    Buffer packet_;
};

} // namespace

Result<Buffer> encode_opus(const Samples& sound, std::uint32_t bitrate,
                           std::uint64_t chunk_frames) {
    chunk_frames = std::max<std::uint64_t>((chunk_frames + packet_frames / 2) / packet_frames, 1) *
                   packet_frames;
    Buffer mapping;
    const OpusLayout layout = plan_streams(sound.shape, mapping);
    GALLEY_LET(PacketEncoder encoder, PacketEncoder::open(layout, bitrate));

    Buffer data;
    std::vector<std::uint64_t> starts = {0};
    GALLEY_TRY(encoder.add(sound, -packet_frames, data));
    for (std::uint64_t frame = 0; frame < sound.shape.frames; frame += packet_frames) {
        if (frame != 0 && frame % chunk_frames == 0) starts.push_back(data.size());
        GALLEY_TRY(encoder.add(sound, static_cast<std::int64_t>(frame), data));
    }
    return write_sound({SoundCodec::opus, sound.shape, chunk_frames, starts, data, layout});
}

} // namespace galley
