// Blocks cannot be encoded again without loss, and mips that a file brings may be hand-made, as the
// roughness levels of an environment map are. So both are kept where the settings allow it.

#pragma once

#include "processors/texture/images/texture_file.h"
#include "processors/texture/texture_settings.h"

namespace galley {

/// The `T2D` payload of the texels that `file` stores. Nothing if they are plain pixels without
/// mips, or if `settings` ask for something that they are not. Mips may be left out.
[[nodiscard]] std::optional<Buffer> pass_through(const TextureFile& file,
                                                 const TextureSettings& settings);

} // namespace galley
