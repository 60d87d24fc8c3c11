#pragma once

#include "processors/texture/images/image.h"

namespace galley {

/// An OpenEXR file of `image`, which holds floats, with the values as they are.
[[nodiscard]] Buffer write_exr(const Image& image);

} // namespace galley
