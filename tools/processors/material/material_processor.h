#pragma once

#include "cook/interface/handler.h"

namespace galley {

/// For `.mat` files.
[[nodiscard]] Handler material_handler();

/// For `.matinst` files.
[[nodiscard]] Handler material_instance_handler();

} // namespace galley
