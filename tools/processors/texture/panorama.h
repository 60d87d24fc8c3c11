#pragma once

#include "processors/texture/images/image.h"

namespace galley {

/// The side of the faces that keep about the detail of a panorama `width` pixels wide. Unless it is
/// tiny, it is a multiple of 4.
[[nodiscard]] std::uint32_t cube_side_for(std::uint32_t width);

/// One face of the cube map that shows `panorama`, whose floats span all longitudes from left to
/// right and all latitudes from top to bottom. Its middle lies on +Z, with +X to the right and +Y
/// above. Faces count as in `TextureShape`. Under `by_alpha`, a pixel's colour counts as much as it
/// is opaque. The bytes depend on neither the CPU nor `jobs`.
[[nodiscard]] Image cube_face_of(const Image& panorama, std::uint32_t face, bool by_alpha,
                                 JobSystem& jobs);

} // namespace galley
