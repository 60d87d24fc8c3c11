#pragma once

#include <galley/formats/texture.h>

#include "processors/texture/blocks/bc7.h"
#include "processors/texture/images/image.h"

namespace galley {

/// The `T2D` payload of `mips`, which have the sizes of `shape`'s. They have 8 bits, unless the
/// format is `r16`.
[[nodiscard]] Buffer encode_texture(std::span<const Image> mips, const TextureShape& shape,
                                    EncodeQuality quality, JobSystem& jobs);

} // namespace galley
