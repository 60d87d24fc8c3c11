#pragma once

#include <galley/data/type.h>
#include <galley/formats/texture.h>

#include "processors/texture/blocks/blocks.h"

namespace galley {

/// What a texture's pixels mean, which decides how they are filtered and stored.
enum class TextureRole : std::uint8_t {
    automatic,
    color,
    sprite,
    normal,
    data,
    mask,
    height,
    lut,
    hdr
};

/// The wish to have a format chosen, then each `PixelFormat` in its order.
enum class TextureFormat : std::uint8_t {
    automatic,
    r8,
    rg8,
    rgba8,
    r16,
    rgba16f,
    bc1,
    bc3,
    bc4,
    bc5,
    bc6h,
    bc7,
    astc4x4,
    astc6x6,
    astc8x8
};

/// Nothing for `automatic`.
[[nodiscard]] std::optional<PixelFormat> pixel_format(TextureFormat format);

/// The family of block formats that a target's GPUs can sample.
enum class TextureCompression : std::uint8_t { bc, astc, none };

/// How the game uses a texture's alpha.
enum class TextureAlpha : std::uint8_t { straight, premultiply, cutout };

/// The section `texture` of rules and sidecars.
struct TextureSettings {
    TextureRole role = TextureRole::automatic;
    TextureFormat format = TextureFormat::automatic;
    EncodeQuality quality = EncodeQuality::normal;
    std::optional<bool> mips = {}; ///< left to the role if not set
    std::uint32_t max_size = 0;    ///< 0 for no limit
    TextureAlpha alpha = TextureAlpha::straight;
    float alpha_cutoff = 0.5F;
    TextureCompression compression = TextureCompression::bc;
    bool wrap = false;
    bool flip_green = false;
    bool cube = false;
    bool encode = true;
};

/// The settings whose defaults differ for `target`.
[[nodiscard]] DataNode texture_defaults_for(std::string_view target);

/// The words and keys by which documents know these types.
void describe(EnumType<TextureRole>& type);
void describe(EnumType<TextureFormat>& type);
void describe(EnumType<TextureCompression>& type);
void describe(EnumType<EncodeQuality>& type);
void describe(EnumType<TextureAlpha>& type);
void describe(StructType<TextureSettings>& type);

/// The word that `texture.role` has for it: "normal".
[[nodiscard]] std::string_view name_of(TextureRole role);

/// What a file's name says of its role.
struct RoleGuess {
    TextureRole role = TextureRole::color; ///< never `automatic`
    std::string_view word = {};            ///< the one that decided, in lower case; empty if none
};

/// Guesses by whole words of `file_name`, which has no folder. docs/textures.md has the table.
[[nodiscard]] RoleGuess guess_role(std::string_view file_name);

} // namespace galley
