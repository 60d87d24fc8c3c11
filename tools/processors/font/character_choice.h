#pragma once

#include "processors/font/font_settings.h"

#include <galley/core/diagnostic.h>
#include <galley/formats/font.h>

namespace galley {

/// The part of a font that is cooked.
struct CharacterChoice {
    std::vector<FontCharacter> characters; ///< by rising code point
    std::vector<Diagnostic> warnings = {}; ///< one for each range that the font lacks any of
};

/// Those of `available`, which are by rising code point, that `settings` ask for.
[[nodiscard]] Result<CharacterChoice> choose_characters(std::span<const FontCharacter> available,
                                                        const FontSettings& settings);

} // namespace galley
