#include <galley/formats/atlas.h>

#include "support/results.h"

#include <galley_internal/formats/chunks.h>

namespace galley {
namespace {

constexpr std::string_view address = "assets:/Game/icons#texture";

std::vector<Sprite> sample_sprites() {
    return {{"Zed", 0, 0, 64, 32, 0, 0, 64, 32},
            {"axe", 60, 30, 4, 2, 3, 5, 7, 7},
            {"blank", 0, 0, 0, 0, 0, 0, 16, 16},
            {"tools/axe", 1, 2, 3, 4, 5, 6, 70, 80},
            {"épée", 9, 9, 1, 1, 0, 0, 1, 1}};
}

Buffer payload_of(std::span<const Sprite> sprites) {
    return write_atlas({address, 64, 32, sprites});
}

TEST(Atlas, GivesBackWhatWasWrittenAndFindsEachName) {
    const std::vector<Sprite> all = sample_sprites();
    for (std::size_t count = 0; count <= all.size(); ++count) {
        const Buffer payload = payload_of(std::span(all).first(count));
        const AtlasView atlas = must(AtlasView::open(payload));
        EXPECT_EQ(atlas.texture(), address);
        EXPECT_EQ(std::pair(atlas.width(), atlas.height()), std::pair(64U, 32U));
        ASSERT_EQ(atlas.sprite_count(), count);
        for (std::size_t i = 0; i < all.size(); ++i)
            EXPECT_EQ(atlas.find(all[i].name), i < count ? std::optional(all[i]) : std::nullopt);
        for (const char* absent : {"", "Axe", "axe ", "tools"}) EXPECT_FALSE(atlas.find(absent));
    }
}

TEST(Atlas, RefusesARectangleOutsideItsTextureOrItsOriginal) {
    for (const auto field : {&Sprite::x, &Sprite::y, &Sprite::width, &Sprite::height,
                             &Sprite::offset_x, &Sprite::offset_y}) {
        for (const std::uint32_t wrong : {sample_sprites()[1].*field + 1, UINT32_MAX}) {
            std::vector<Sprite> sprites = sample_sprites();
            sprites[1].*field = wrong;
            EXPECT_TRUE(fails_with(AtlasView::open(payload_of(sprites)), "sprite 1 is malformed"));
        }
    }
}

TEST(Atlas, RefusesNamesThatASearchWouldMiss) {
    for (const char* name : {"axe", "Axe"}) {
        std::vector<Sprite> sprites = sample_sprites();
        sprites[2].name = name;
        EXPECT_TRUE(fails_with(AtlasView::open(payload_of(sprites)), "sprite 2 is out of order"));
    }
}

TEST(Atlas, RefusesAnotherLengthAndAnotherKind) {
    const Buffer sound = payload_of(sample_sprites());
    for (std::size_t size = 0; size <= sound.size() + 16; ++size) {
        Buffer payload = sound;
        payload.resize(size);
        EXPECT_EQ(bool(AtlasView::open(payload)), size == sound.size()) << size;
    }
    EXPECT_TRUE(fails_with(AtlasView::open(write_chunks({})), "damaged atlas"));
}

TEST(Atlas, WhateverOpensAfterAChangedBitStaysInBounds) {
    const Buffer sound = payload_of(sample_sprites());
    std::size_t refused = 0;
    for (std::size_t bit = 0; bit < sound.size() * 8; ++bit) {
        Buffer payload = sound;
        payload[bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
        const Result<AtlasView> atlas = AtlasView::open(payload);
        refused += !atlas;
        for (std::size_t i = 0; atlas && i < atlas->sprite_count(); ++i) {
            const Sprite sprite = atlas->sprite(i);
            EXPECT_LE(std::uint64_t{sprite.x} + sprite.width, atlas->width());
            EXPECT_LE(std::uint64_t{sprite.y} + sprite.height, atlas->height());
            EXPECT_LE(sprite.name.data() + sprite.name.size(),
                      text_of(payload).data() + payload.size());
            EXPECT_EQ(atlas->find(sprite.name), sprite);
        }
    }
    EXPECT_GT(refused, sound.size() * 4);
}

} // namespace
} // namespace galley
