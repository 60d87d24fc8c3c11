#pragma once

#include "cook/interface/handler.h"

namespace galley {

/// Cooks `.prefab` files, and `.xml` files whose root is `Prefab`, to `PFB`.
[[nodiscard]] Handler prefab_handler();

/// Cooks `.level` files to `LVL`.
[[nodiscard]] Handler level_handler();

} // namespace galley
