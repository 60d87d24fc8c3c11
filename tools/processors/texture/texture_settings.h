#pragma once

#include <galley/data/type.h>

#include "processors/texture/blocks/bc7.h"

namespace galley {

/// What a texture's pixels mean, which decides how they are filtered and stored.
enum class TextureRole : std::uint8_t { automatic, color, sprite, normal, data, mask, height, lut };

/// A `PixelFormat`, or the wish to have one chosen.
enum class TextureFormat : std::uint8_t { automatic, bc7, r8, rg8, rgba8, r16 };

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
};

/// The words and keys by which documents know these types.
void describe(EnumType<TextureRole>& type);
void describe(EnumType<TextureFormat>& type);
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
