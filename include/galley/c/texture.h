// Textures and atlases.

#pragma once

#include <galley/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// How texels are stored. Channels are unsigned and normalised, unless a comment says otherwise.
typedef uint32_t GalleyPixelFormat;
enum {
    GALLEY_PIXEL_R8 = 0,
    GALLEY_PIXEL_RG8 = 1,
    GALLEY_PIXEL_RGBA8 = 2,
    GALLEY_PIXEL_R16 = 3,
    GALLEY_PIXEL_RGBA16F = 4, ///< half floats
    GALLEY_PIXEL_BC1 = 5,     ///< with its one bit of alpha
    GALLEY_PIXEL_BC3 = 6,
    GALLEY_PIXEL_BC4 = 7,
    GALLEY_PIXEL_BC5 = 8,
    GALLEY_PIXEL_BC6H = 9, ///< unsigned half floats
    GALLEY_PIXEL_BC7 = 10,
    GALLEY_PIXEL_ASTC4X4 = 11,
    GALLEY_PIXEL_ASTC6X6 = 12,
    GALLEY_PIXEL_ASTC8X8 = 13,
};

/// All about a texture but its texels.
typedef struct GalleyTextureInfo {
    uint32_t width;
    uint32_t height;
    uint32_t mip_count;
    uint32_t layers; ///< more than 1 for an array
    uint32_t faces;  ///< 6 for a cube map: +X, -X, +Y, -Y, +Z, -Z
    GalleyPixelFormat format;
    GalleyBool srgb;
    GalleyBool premultiplied;
    uint32_t vulkan_format; ///< the `VkFormat` of `format` and `srgb`
    uint32_t block_width;   ///< 1 if it is not compressed
    uint32_t block_height;
    uint32_t block_size; ///< in bytes
} GalleyTextureInfo;

/// One mip, ready to be uploaded. Rows run from the top, without padding.
typedef struct GalleyMip {
    GalleyBytes bytes;   ///< one slice for each face of each layer
    uint64_t slice_size; ///< in bytes
    uint64_t row_size;   ///< the bytes in one row of blocks
    uint32_t width;
    uint32_t height;
} GalleyMip;

/// Describes a texture.
GalleyStatus galley_texture_info(const GalleyAsset* texture, GalleyTextureInfo* info,
                                 uint32_t size);

/// Mip 0 is the largest.
GalleyStatus galley_texture_mip(const GalleyAsset* texture, uint32_t index, GalleyMip* mip,
                                uint32_t size);

/// Where sprites lie in one texture.
typedef struct GalleyAtlasInfo {
    GalleyText texture; ///< its address
    uint32_t width;
    uint32_t height;
    uint32_t sprite_count;
    uint32_t reserved;
} GalleyAtlasInfo;

/// One image of an atlas, in pixels from the top left.
typedef struct GalleySprite {
    GalleyText name;
    uint32_t x;
    uint32_t y;
    uint32_t width;
    uint32_t height;
    uint32_t offset_x; ///< where it lay in the original, before transparent edges were trimmed
    uint32_t offset_y;
    uint32_t original_width;
    uint32_t original_height;
} GalleySprite;

/// Describes an atlas.
GalleyStatus galley_atlas_info(const GalleyAsset* atlas, GalleyAtlasInfo* info, uint32_t size);

/// Sprites are in the byte order of their names.
GalleyStatus galley_atlas_sprite(const GalleyAsset* atlas, uint32_t index, GalleySprite* sprite,
                                 uint32_t size);

/// The sprite of exactly that name, or `GALLEY_ERROR_NOT_FOUND`.
GalleyStatus galley_atlas_find_sprite(const GalleyAsset* atlas, GalleyText name,
                                      GalleySprite* sprite, uint32_t size);

#ifdef __cplusplus
}
#endif
