// Between pixels and the texels of each format.

#pragma once

#include "cook/interface/tool_runner.h"
#include "processors/texture/texture_mips.h"

namespace galley {

/// The `T2D` payload of `texture`. Only ASTC uses `tools`, and only that can fail.
[[nodiscard]] Result<Buffer> encode_texture(const TextureMips& texture, JobSystem& jobs,
                                            ToolRunner& tools);

/// The pixels of `texels`, which are one slice of one mip of `shape`, in the format's `depth_of`.
/// As on a GPU, colour that the format lacks is 0 and alpha that it lacks is full.
[[nodiscard]] Result<Image> decode_slice(Bytes texels, const TextureShape& shape, std::uint32_t mip,
                                         ToolRunner& tools);

} // namespace galley
