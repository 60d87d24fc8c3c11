#include "processors/audio/isolated/opus_encoder.h"
#include "support/results.h"

#include <galley/opus/opus_reader.h>

#include <cmath>
#include <numbers>
#include <random>

namespace galley {
namespace {

/// Each channel has a gliding tone of its own, so a shift by one frame or a swap shows.
Samples glides(std::uint32_t channels, std::uint64_t frames) {
    Samples sound = {{channels, 48000, frames, {}, usual_speakers(channels)}};
    for (std::uint64_t frame = 0; frame < frames; ++frame) {
        const auto time = static_cast<double>(frame);
        for (std::uint32_t channel = 0; channel < channels; ++channel) {
            const double phase = time * (0.2 + 0.03 * channel + time * 1e-6);
            sound.values.push_back(static_cast<float>(0.4 * std::sin(phase)));
        }
    }
    return sound;
}

/// In dB, how far the difference lies below `wanted`.
double clarity(std::span<const float> got, std::span<const float> wanted) {
    double signal = 0, noise = 1e-30;
    for (std::size_t i = 0; i < got.size(); ++i) {
        signal += wanted[i] * wanted[i];
        noise += (got[i] - wanted[i]) * (got[i] - wanted[i]);
    }
    return 10 * std::log10(signal / noise);
}

OpusReader reader_of(const Buffer& payload) {
    return must(OpusReader::open(must(SoundView::open(payload))));
}

std::vector<float> read(OpusReader& reader, std::size_t frames, std::size_t channels = 1) {
    std::vector<float> samples(frames * channels);
    samples.resize(must(reader.read(samples)) * channels);
    return samples;
}

TEST(Opus, KeepsTheLengthTheTimingAndTheChannels) {
    for (const std::uint32_t channels : {1U, 2U, 6U, 9U}) {
        for (const std::uint64_t frames : {1U, 959U, 960U, 961U, 9600U}) {
            const Samples sound = glides(channels, frames);
            const Buffer payload = must(encode_opus(sound, 96, 1920));
            OpusReader reader = reader_of(payload);
            const std::vector<float> heard = read(reader, frames + 5, channels);
            ASSERT_EQ(heard.size(), sound.values.size());
            // A frame early or late would give 14 dB.
            if (frames > 1) {
                EXPECT_GT(clarity(heard, sound.values), 22) << channels << ' ' << frames;
            }
        }
    }
}

TEST(Opus, ASeekGivesWhatPlayingOnWould) {
    constexpr std::size_t frames = 96000;
    for (const std::uint32_t bitrate : {32U, 56U}) {
        const Buffer payload = must(encode_opus(glides(2, frames), bitrate, 4800));
        OpusReader reader = reader_of(payload);
        const std::vector<float> whole = read(reader, frames, 2);
        std::mt19937 random(bitrate);
        for (int i = 0; i < 30; ++i) {
            const std::size_t frame = i % 2 == 0 ? random() % frames : random() % 20 * 4800;
            reader.seek(frame);
            const std::vector<float> part = read(reader, 500, 2);
            EXPECT_EQ(reader.position(), std::min(frame + 500, frames));
            EXPECT_GT(clarity(part, std::span(whole).subspan(frame * 2)), 80) << frame;
        }
        reader.seek(UINT64_MAX);
        EXPECT_TRUE(read(reader, 1, 2).empty());
    }
}

TEST(Opus, AStreamGoesOnWhereAChunkWasMissing) {
    const Buffer payload = must(encode_opus(glides(1, 48000), 56, 4800));
    const SoundView sound = must(SoundView::open(payload));
    const Bytes head = Bytes(payload).first(SoundIndex::head_size(payload));
    OpusReader whole = reader_of(payload);
    OpusReader streamed = must(OpusReader::open(must(SoundIndex::open(head, payload.size()))));
    whole.seek(30000);
    streamed.seek(30000);
    std::vector<float> heard(18000);
    std::size_t done = 0;
    for (std::size_t arrived = 0; arrived < sound.chunk_count(); ++arrived) {
        EXPECT_EQ(done, std::max<std::size_t>(arrived * 4800, 30000) - 30000);
        done += must(streamed.read(std::span(heard).subspan(done), [&](std::size_t index) {
            return index == arrived ? sound.chunk(index).bytes : Bytes();
        }));
    }
    EXPECT_EQ(heard, read(whole, 18000));
}

TEST(Opus, EachRoundOfALoopIsTheSame) {
    for (const SoundLoop loop : {SoundLoop{30001, 40007}, {0, 48000}, {1000, 1003}}) {
        Samples sound = glides(1, 48000);
        sound.shape.loop = loop;
        const Buffer payload = must(encode_opus(sound, 56, 9600));
        OpusReader plain = reader_of(payload), looping = plain;
        const std::vector<float> whole = read(plain, 48000);
        looping.set_looping(true);
        const std::vector<float> heard = read(looping, 150000);
        ASSERT_EQ(heard.size(), 150000U);
        for (std::size_t i = 0, frame = 0; i < heard.size(); ++i, ++frame) {
            if (frame == loop.end) frame = loop.start;
            ASSERT_EQ(heard[i], whole[frame]) << i;
        }
        looping.set_looping(false);
        const std::uint64_t left = 48000 - looping.position();
        EXPECT_EQ(read(looping, 48000).size(), left);
    }
}

TEST(Opus, ALoopOfTheWholeSoundHasNoClick) {
    Samples sound = {{1, 48000, 10000, SoundLoop{0, 10000}}};
    for (int i = 0; i < 10000; ++i) // cut off at its crest, which silence would follow with a step
        sound.values.push_back(static_cast<float>(0.5 * std::cos(i * std::numbers::pi / 50)));
    const Buffer payload = must(encode_opus(sound, 56, 48000));
    OpusReader reader = reader_of(payload);
    reader.set_looping(true);
    const std::vector<float> heard = read(reader, 10100);
    for (std::size_t i = 9900; i < heard.size(); ++i)
        EXPECT_NEAR(heard[i], sound.values[i % 10000], 0.02) << i;
}

TEST(Opus, DamageIsAnErrorOrNoiseOfTheRightLength) {
    const Buffer sound = must(encode_opus(glides(1, 4000), 12, 1920));
    int refused = 0;
    for (std::size_t at = 0; at < sound.size(); ++at) {
        Buffer payload = sound;
        payload[at] ^= 0x83;
        const Result<SoundView> view = SoundView::open(payload);
        Result<OpusReader> reader = view ? OpusReader::open(*view) : view.error();
        if (!reader) continue;
        std::vector<float> samples(8000);
        const Result<std::size_t> count = reader->read(samples);
        refused += count ? 0 : 1;
        EXPECT_TRUE(!count || *count == view->shape().frames) << at;
    }
    EXPECT_GT(refused, 0);
}

} // namespace
} // namespace galley
