#include "runtime/registry_test.h"

#include <numeric>

namespace galley::sample {
namespace {

class Streaming : public Game {
protected:
    Buffer fetch(const AnyRef& head, ByteRange range) {
        const Ref<Raw> part = registry->load_range(head, range);
        must(registry->wait(part));
        return to_buffer(part->bytes);
    }
};

Buffer texture_of(std::uint32_t side) {
    const TextureShape shape = {side, side, full_mip_count(side, side), PixelFormat::bc7};
    TextureWriter writer(shape);
    for (std::uint32_t mip = 0; mip < shape.mip_count; ++mip)
        std::iota(writer.mip(mip).begin(), writer.mip(mip).end(), static_cast<std::uint8_t>(mip));
    return std::move(writer).finish();
}

Asset asset_of(const AssetType& type, Bytes payload) {
    return {std::string(text_of(payload)), {}, type};
}

TEST_F(Streaming, GivesEachMipFromTheHeadAndFollowsAReload) {
    const Buffer payload = texture_of(256);
    const Texture whole = must(Texture::open(payload));
    open({{"wood", asset_of(Texture::type(), payload)}});
    const Ref<TextureIndex> wood = loaded<TextureIndex>("wood");
    EXPECT_EQ(registry->memory_used(), first_head_size);
    ASSERT_EQ(wood->shape(), whole.shape());
    for (std::uint32_t mip = 0; mip < whole.mip_count(); ++mip)
        EXPECT_EQ(fetch(wood, wood->mip_range(mip)), to_buffer(whole.mip(mip))) << mip;
    EXPECT_EQ(fetch(wood, wood->tail_range(3)), Buffer(whole.mip(8).data(), whole.mip(2).data()));

    change({{"wood", asset_of(Texture::type(), texture_of(8))}});
    EXPECT_EQ(settle(), Names{"reloaded wood"});
    EXPECT_EQ(fetch(wood, wood->mip_range(0)).size(), 64U);
}

TEST_F(Streaming, BringsOnlyHeadsAlongOnceTheirLoaderIsAdded) {
    open({{"deck", {"", {{"wood"}}}}, {"wood", asset_of(Texture::type(), texture_of(256))}});
    registry->add_loader(index_loader<TextureIndex>());
    const Ref<Raw> deck = loaded("deck");
    EXPECT_EQ(registry->memory_used(), first_head_size);
    EXPECT_TRUE(load<TextureIndex>("wood").ready());
}

TEST_F(Streaming, ReadsAHeadOfAnyLength) {
    std::vector<std::int16_t> samples(20'000);
    std::iota(samples.begin(), samples.end(), std::int16_t{0});
    std::vector<std::uint64_t> starts(1000);
    for (std::size_t i = 0; i < starts.size(); ++i) starts[i] = i * 40;
    const Buffer payload = write_sound({.shape = {.frames = samples.size()},
                                        .chunk_frames = 20,
                                        .chunk_starts = starts,
                                        .data = bytes_of(std::span(samples))});
    open({{"song", asset_of(Sound::type(), payload)}});
    const Ref<SoundIndex> song = loaded<SoundIndex>("song");
    EXPECT_EQ(registry->memory_used(), payload.size() - 40'000);
    EXPECT_EQ(fetch(song, song->chunk_range(999)),
              to_buffer(bytes_of(std::span(samples).last(20))));
}

TEST(Heads, GiveNoRangeOutsideThePayloadWhateverTheirDamage) {
    const std::uint64_t starts[] = {0, 8};
    const Buffer sound = write_sound(
        {.shape = {.frames = 6}, .chunk_frames = 4, .chunk_starts = starts, .data = Buffer(12)});
    const auto check = [](const Buffer& payload, auto open, auto last_range) {
        ASSERT_TRUE(open(payload, payload.size()));
        for (std::size_t i = 0; i < payload.size(); ++i) {
            Buffer flipped = payload;
            flipped[i] ^= 0x41;
            for (const Buffer& head : {flipped, to_buffer(Bytes(payload).first(i))}) {
                const auto index = open(head, payload.size());
                const ByteRange range = index ? last_range(*index) : ByteRange();
                ASSERT_TRUE(fits(range.offset, range.size, payload.size())) << i;
            }
        }
    };
    check(texture_of(8), TextureIndex::open, [](const auto& index) { return index.mip_range(0); });
    check(sound, SoundIndex::open, [](const auto& index) { return index.chunk_range(1); });
}

} // namespace
} // namespace galley::sample
