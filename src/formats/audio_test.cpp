#include <galley/formats/audio.h>

#include "support/damage.h"
#include "support/results.h"

namespace galley {
namespace {

constexpr std::int16_t samples[] = {1, -1, 2, -2, 3, -3, 4, -4, 5, -5};
constexpr std::uint64_t starts[] = {0, 8, 16};
constexpr std::uint8_t mapping[] = {0, 1};

SoundContent pcm_sound() {
    return {.shape = {2, 22050, 5, SoundLoop{1, 5}, 3},
            .chunk_frames = 2,
            .chunk_starts = starts,
            .data = bytes_of(std::span(samples))};
}

SoundContent opus_sound() {
    return {SoundCodec::opus, {2, 48000, 2000}, 960, starts, pcm_sound().data, {1, 1, mapping}};
}

void walk(const SoundView& sound, Bytes payload) {
    std::uint64_t frames = 0;
    for (std::size_t i = 0; i < sound.chunk_count(); ++i) {
        const SoundChunk chunk = sound.chunk(i);
        expect_within(text_of(chunk.bytes), payload);
        EXPECT_EQ(chunk.bytes.data(), payload.data() + chunk.offset);
        EXPECT_EQ(chunk.first_frame, frames);
        frames += chunk.frames;
    }
    EXPECT_EQ(frames, sound.shape().frames);
    EXPECT_LE(sound.shape().loop.value_or(SoundLoop()).end, frames);
    expect_within(text_of(sound.opus().mapping), payload);
}

TEST(Sound, GivesBackWhatWasWritten) {
    const Buffer payload = write_sound(pcm_sound());
    const SoundView sound = must(SoundView::open(payload));
    EXPECT_EQ(sound.shape(), pcm_sound().shape);
    ASSERT_EQ(sound.pcm16().size(), 10U);
    EXPECT_EQ(sound.pcm16()[9], -5);
    EXPECT_TRUE(sound.float32().empty());
    ASSERT_EQ(sound.chunk_count(), 3U);
    EXPECT_EQ(sound.chunk(2).frames, 1U);
    EXPECT_EQ(load<std::int16_t>(&payload[sound.chunk(1).offset]), 3);
    walk(sound, payload);
}

TEST(Sound, RefusesWhatAMixerWouldOverrun) {
    SoundContent sound = pcm_sound();
    sound.shape.loop = {1, 6};
    EXPECT_TRUE(fails_with(SoundView::open(write_sound(sound)), "loop"));
    sound.shape.frames = 6;
    EXPECT_TRUE(fails_with(SoundView::open(write_sound(sound)), "disagrees with its data"));
    sound = opus_sound();
    sound.opus.stereo_streams = 0;
    EXPECT_TRUE(fails_with(SoundView::open(write_sound(sound)), "Opus layout"));
}

TEST(Sound, IsSafeOnDamage) {
    for (const SoundContent& sound : {pcm_sound(), opus_sound()}) {
        ASSERT_TRUE(SoundView::open(write_sound(sound)));
        expect_safe_on_damage<SoundView>(write_sound(sound), walk);
    }
}

} // namespace
} // namespace galley
