#pragma once

#include "processors/texture/images/image_file.h"
#include "processors/texture_documents/atlas_document.h"
#include "processors/texture_documents/sprite_pixels.h"

namespace galley {

/// What an atlas is made of.
struct AtlasSprites {
    struct Entry {
        std::string name;
        Extent original = {};
        Rectangle kept = {};                     ///< of the original
        std::optional<std::size_t> picture = {}; ///< none if nothing is kept
    };

    std::vector<Entry> entries;   ///< in the byte order of their names
    std::vector<Image> pictures;  ///< what is kept of them; no two are equal
    std::vector<ImagePath> files; ///< the first that has each picture
    Depth depth = Depth::u8;      ///< of every picture
};

/// Finds, names, decodes and trims the sprites of `document`. The error may be `pending`.
[[nodiscard]] Result<AtlasSprites> load_sprites(Context& context, const AtlasDocument& document,
                                                const DecodeOptions& options);

} // namespace galley
