#pragma once

#include "processors/texture/images/image_file.h"
#include "processors/texture/texture_settings.h"

namespace galley {

/// The most memory that `cook_images` takes for the pictures of `header`, whatever they show. They
/// and the payload are included.
[[nodiscard]] std::uint64_t estimate_images_memory(const ImageHeader& header,
                                                   const TextureSettings& settings);

/// The most memory that cooking an image file takes, the file and the payload included, judged by
/// its first bytes and its size.
[[nodiscard]] std::uint64_t estimate_texture_memory(Bytes head, std::uint64_t size,
                                                    const TextureSettings& settings = {});

} // namespace galley
