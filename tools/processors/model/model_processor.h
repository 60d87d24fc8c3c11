#pragma once

#include "cook/interface/handler.h"

namespace galley {

/// Cooks glTF and GLB files into a `MDL` and its fragments. One that needs Draco goes to a worker.
[[nodiscard]] Handler model_handler();

} // namespace galley
