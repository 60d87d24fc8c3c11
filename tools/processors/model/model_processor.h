#pragma once

#include "cook/interface/handler.h"

namespace galley {

/// Cooks the static content of glTF and GLB files: a `MDL`, and the fragments `mesh/Name` (`MSH`),
/// `material/Name` (`MIN`) and, for each embedded image, `texture/Name` (`T2D`).
[[nodiscard]] Handler model_handler();

} // namespace galley
