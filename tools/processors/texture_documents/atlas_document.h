#pragma once

#include "processors/texture_documents/document.h"

namespace galley {

/// How the sprites of an atlas are laid out.
struct AtlasOptions {
    bool trim = true;
    std::uint32_t extrude = 1;
    std::uint32_t padding = 0;
    std::uint32_t max_size = 4096;
    bool power_of_two = false;
    std::uint32_t mip_count = 3; ///< counts only if the texture's settings ask for mips
};

/// An `.atlas` file.
struct AtlasDocument {
    AtlasOptions options;
    std::vector<ImagePath> sprites = {};
    Position position = {}; ///< of the list of sprites
};

/// An entry with `*` or `?` is a pattern, from the name that holds the first of them on. The error
/// is the first mistake, with its place.
[[nodiscard]] Result<AtlasDocument> parse_atlas_document(Bytes source, SourceLimits limits);

} // namespace galley
