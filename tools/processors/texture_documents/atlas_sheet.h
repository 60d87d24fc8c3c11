#pragma once

#include "processors/texture/texture_mips.h"
#include "processors/texture_documents/atlas_sprites.h"

namespace galley {

/// The texture of an atlas, ready for its encoder.
struct AtlasSheet {
    TextureMips texture;
    std::vector<Corner> corners; ///< where each picture starts in mip 0
};

/// Packs the pictures of `sprites`, and makes the mips of each apart from the others. It is an
/// error if they do not fit. `side_limit` is `limits.image_side`.
[[nodiscard]] Result<AtlasSheet> make_sheet(const AtlasDocument& document,
                                            const AtlasSprites& sprites, TextureSettings settings,
                                            std::uint32_t side_limit, JobSystem& jobs);

} // namespace galley
