// From decoded images to the pixels that are encoded: survey, plan, convert, scale, make the mips,
// treat alpha.
//
// Each mip is filtered from the one before and kept at the depth that the format is encoded from.
// Rounding does not pile up, since the next filter averages it away, and a chain of 8 bits takes
// 4/3 of the image's memory where floats would take four times that.

#pragma once

#include "processors/texture/texture_plan.h"

namespace galley {

/// A texture that only waits for its encoder.
struct TextureMips {
    TexturePlan plan;
    std::vector<std::vector<Image>> slices; ///< the mips of each, the largest first
    std::vector<Diagnostic> warnings;
};

/// Widens the depth, the contents and the range of `facts` by those of `image`.
void add_contents(SourceFacts& facts, const Image& image, JobSystem& jobs);

/// `images` are as for `cook_images`.
[[nodiscard]] Result<TextureMips> make_mips(std::vector<Image> images,
                                            const TextureSettings& settings, JobSystem& jobs);

} // namespace galley
