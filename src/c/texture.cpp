#include <galley/c/texture.h>

#include "c/views.h"

#include <galley/formats/atlas.h>
#include <galley/formats/texture_index.h>

using namespace galley;
using namespace galley::c;

static_assert(u32(PixelFormat::astc8x8) == GALLEY_PIXEL_ASTC8X8);

namespace {

GalleySprite sprite_of(const Sprite& sprite) {
    return {.name = to_c(sprite.name),
            .x = sprite.x,
            .y = sprite.y,
            .width = sprite.width,
            .height = sprite.height,
            .offset_x = sprite.offset_x,
            .offset_y = sprite.offset_y,
            .original_width = sprite.original_width,
            .original_height = sprite.original_height};
}

} // namespace

GalleyStatus galley_texture_info(const GalleyAsset* texture, GalleyTextureInfo* info,
                                 uint32_t size) {
    return ask_either<TextureView, TextureIndex>(texture, info, size, [](const auto& view) {
        const TextureShape& shape = view.shape();
        const TexelBlock block = block_of(shape.format);
        return GalleyTextureInfo{.width = shape.width,
                                 .height = shape.height,
                                 .mip_count = shape.mip_count,
                                 .layers = shape.layers,
                                 .faces = shape.faces,
                                 .format = u32(shape.format),
                                 .srgb = shape.srgb,
                                 .premultiplied = shape.premultiplied,
                                 .vulkan_format = shape.vulkan_format(),
                                 .block_width = block.width,
                                 .block_height = block.height,
                                 .block_size = block.bytes};
    });
}

GalleyStatus galley_texture_mip(const GalleyAsset* texture, uint32_t index, GalleyMip* mip,
                                uint32_t size) {
    const auto make = [&](const TextureView& view) {
        const TextureShape& shape = view.shape();
        return GalleyMip{.bytes = to_c(view.mip(index)),
                         .slice_size = shape.slice_size(index),
                         .row_size = shape.row_size(index),
                         .width = shape.mip_width(index),
                         .height = shape.mip_height(index)};
    };
    return ask_at<TextureView>(texture, index, &TextureView::mip_count, mip, size, make);
}

GalleyStatus galley_atlas_info(const GalleyAsset* atlas, GalleyAtlasInfo* info, uint32_t size) {
    return ask<AtlasView>(atlas, info, size, [](const AtlasView& view) {
        return GalleyAtlasInfo{.texture = to_c(view.texture()),
                               .width = view.width(),
                               .height = view.height(),
                               .sprite_count = u32(view.sprite_count())};
    });
}

GalleyStatus galley_atlas_sprite(const GalleyAsset* atlas, uint32_t index, GalleySprite* sprite,
                                 uint32_t size) {
    const auto make = [&](const AtlasView& view) { return sprite_of(view.sprite(index)); };
    return ask_at<AtlasView>(atlas, index, &AtlasView::sprite_count, sprite, size, make);
}

GalleyStatus galley_atlas_find_sprite(const GalleyAsset* atlas, GalleyText name,
                                      GalleySprite* sprite, uint32_t size) {
    return ask_named<AtlasView>(atlas, name, &AtlasView::find, sprite, size, sprite_of);
}
