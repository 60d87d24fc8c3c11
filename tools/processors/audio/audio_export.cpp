#include "processors/audio/audio_export.h"

#include "processors/audio/samples.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>

#include <array>

namespace galley {
namespace {

Buffer format_chunk(const SoundShape& shape, bool floats) {
    const std::uint32_t tag = floats ? 3 : 1;
    const std::uint32_t bits = floats ? 32 : 16;
    const std::uint32_t frame_size = shape.channels * bits / 8;
    // More programs read the plain header, so the other is written only where it says more.
    const bool plain = shape.channels <= 2 && shape.speakers == usual_speakers(shape.channels);
    Buffer chunk;
    ByteWriter out(chunk);
    out.value(std::array{(plain ? tag : 0xFFFE) | shape.channels << 16, shape.rate,
                         shape.rate * frame_size, frame_size | bits << 16});
    if (!plain) {
        out.value(std::array{22 | bits << 16, shape.speakers});
        out.value(std::array{tag, 0x00100000U, 0xAA000080U, 0x719B3800U}); // the GUID of `tag`
    } else if (floats) {
        out.value(std::uint16_t{0});
    }
    return chunk;
}

/// The sampler's fields, and then those of one forward loop without end.
std::array<std::uint32_t, 15> sampler_chunk(SoundLoop loop, std::uint32_t rate) {
    constexpr std::uint32_t middle_c = 60;
    std::array<std::uint32_t, 15> fields = {0, 0, 1'000'000'000 / rate, middle_c, 0, 0, 0, 1};
    fields[11] = static_cast<std::uint32_t>(loop.start);
    fields[12] = static_cast<std::uint32_t>(loop.end - 1);
    return fields;
}

} // namespace

Result<Buffer> write_wav(const SoundShape& shape, SoundCodec codec, Bytes samples) {
    constexpr std::size_t most_besides_samples = 256;
    if (samples.size() > UINT32_MAX - most_besides_samples) {
        return Error{ErrorCode::limit, concat("its samples take ", size_text(samples.size()),
                                              ", and a WAV file holds 4 GiB")};
    }
    Buffer file = to_buffer(bytes_of("RIFF....WAVE"));
    file.reserve(samples.size() + most_besides_samples);
    ByteWriter out(file);
    const auto add = [&](std::string_view tag, const auto& content) {
        const Bytes bytes = bytes_of(std::span(content));
        out.raw(bytes_of(tag));
        out.value(static_cast<std::uint32_t>(bytes.size()));
        out.raw(bytes);
    };
    const bool floats = codec == SoundCodec::float32;
    add("fmt ", format_chunk(shape, floats));
    if (floats) add("fact", std::array{static_cast<std::uint32_t>(shape.frames)});
    add("data", samples);
    if (shape.loop) add("smpl", sampler_chunk(*shape.loop, shape.rate));
    store(&file[4], static_cast<std::uint32_t>(file.size() - 8));
    return file;
}

Result<Buffer> export_audio(Bytes payload, std::string_view extension, ToolRunner& tools) {
    if (extension != "wav")
        return Error{ErrorCode::invalid, "a sound is exported to a file that ends in .wav"};
    GALLEY_LET(const SoundView sound, SoundView::open(payload));
    if (sound.codec() == SoundCodec::pcm16 || sound.codec() == SoundCodec::float32)
        return write_wav(sound.shape(), sound.codec(), sound.data());
    return tools.run_tool({.program = std::string(sound_decoder_program),
                           .arguments = {std::string(sound_decoder_argument), "sound", "sound.wav"},
                           .input_name = "sound",
                           .output_name = "sound.wav",
                           .input = payload});
}

} // namespace galley
