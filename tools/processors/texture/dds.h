#pragma once

#include <galley/formats/texture.h>

namespace galley {

/// `texture` as a DDS file, with all its mips, layers and faces. ASTC is `unsupported`.
[[nodiscard]] Result<Buffer> write_dds(const TextureView& texture);

} // namespace galley
