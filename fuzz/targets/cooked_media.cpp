// T2D, ATL, FNT and AUD, whole and as the heads from which they are streamed.

#include "cooked.h"

#include <galley/formats/atlas.h>
#include <galley/formats/audio.h>
#include <galley/formats/font.h>
#include <galley/formats/texture_index.h>
#include <galley/opus/opus_reader.h>

namespace galley::fuzz {
namespace {

void walk_texture(const TextureView& texture) {
    const TextureShape& shape = texture.shape();
    look(name_of(shape.format), shape.vulkan_format());
    for (const std::uint32_t mip : indices(texture.mip_count())) {
        look(texture.mip(mip), texture.slice(mip, shape.slice_count() - 1));
        require(texture.mip(mip).size() == shape.mip_size(mip));
    }
}

void walk_atlas(const AtlasView& atlas) {
    look(atlas.texture());
    for (const std::size_t i : indices(atlas.sprite_count())) {
        const Sprite sprite = atlas.sprite(i);
        require(atlas.find(sprite.name) == sprite);
        require(fits(sprite.x, sprite.width, atlas.width()));
        require(fits(sprite.y, sprite.height, atlas.height()));
    }
}

void walk_font(const FontView& font) {
    const FontOrigin& origin = font.origin();
    look(font.atlas().texture, origin.address, origin.family, origin.outlines,
         font.glyph(U'\uFFFF'));
    for (const FontCharacter& character : font.characters())
        require(font.find(character.code_point) == &font.glyphs()[character.glyph]);
    for (const Glyph& glyph : font.glyphs()) {
        require(fits(glyph.x, glyph.width, font.atlas().width));
        require(fits(glyph.y, glyph.height, font.atlas().height));
        look(font.kerning(glyph, glyph), font.kerning(font.glyphs().back(), glyph));
    }
}

/// Across the start of the sound, and round the end of its loop.
void play(const SoundView& sound) {
    Result<OpusReader> reader = OpusReader::open(sound);
    if (!accepted(reader)) return;
    const SoundShape& shape = sound.shape();
    std::vector<float> samples(std::size_t{8} * shape.channels);
    look(accepted(reader->read(samples)));
    reader->set_looping(true);
    reader->seek((shape.loop ? shape.loop->end : shape.frames) - 2);
    look(accepted(reader->read(samples)));
}

void walk_sound(const SoundView& sound) {
    const SoundShape& shape = sound.shape();
    look(name_of(sound.codec()), sound.data(), sound.pcm16(), sound.float32(),
         sound.opus().mapping);
    require(!shape.loop ||
            (shape.loop->start < shape.loop->end && shape.loop->end <= shape.frames));
    require(shape.frames == 0 || (shape.frames - 1) / sound.chunk_frames() < sound.chunk_count());
    for (const std::size_t i : indices(sound.chunk_count())) {
        const SoundChunk chunk = sound.chunk(i);
        look(chunk.bytes);
        require(fits(chunk.first_frame, chunk.frames, shape.frames));
    }
    if (sound.codec() <= SoundCodec::float32)
        require(sound.pcm16().size() + sound.float32().size() == shape.frames * shape.channels);
    play(sound);
}

/// On a copy of just as much of `payload` as the index asks for.
template <class Index>
void open_head(Bytes payload, FunctionRef<void(const Index&)> walk) {
    const Buffer head =
        to_buffer(payload.first(std::min(Index::head_size(payload), payload.size())));
    if (const Result<Index> index = Index::open(head, payload.size())) walk(*index);
}

void read_heads(Bytes payload) {
    const auto check = [&](ByteRange range) {
        require(fits(range.offset, range.size, payload.size()));
    };
    open_head<TextureIndex>(payload, [&](const TextureIndex& texture) {
        for (const std::uint32_t mip : indices(texture.shape().mip_count)) {
            check(texture.mip_range(mip));
            check(texture.tail_range(mip));
        }
    });
    open_head<SoundIndex>(payload, [&](const SoundIndex& sound) {
        check(sound.data_range());
        for (const std::size_t i : indices(sound.chunk_count())) check(sound.chunk_range(i));
    });
}

bool read_media(Bytes file) {
    if (const Result<CookedFile> cooked = CookedFile::open(file)) read_heads(cooked->payload);
    return open_and_walk(file, walk_texture) || open_and_walk(file, walk_atlas) ||
           open_and_walk(file, walk_font) || open_and_walk(file, walk_sound);
}

} // namespace

const Target cooked_media_target = {"cooked_media", read_media, mutate_cooked};

} // namespace galley::fuzz
