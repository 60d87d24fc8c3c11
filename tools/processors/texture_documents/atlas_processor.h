#pragma once

#include "cook/interface/handler.h"

namespace galley {

/// Cooks `.atlas` files into an `ATL` asset and its fragment `texture`, a `T2D` that follows the
/// settings of the section "texture".
[[nodiscard]] Handler atlas_handler();

} // namespace galley
