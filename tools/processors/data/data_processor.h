#pragma once

#include "cook/interface/handler.h"

namespace galley {

/// Cooks a `.data` document to the record of the type that it names.
[[nodiscard]] Handler data_handler();

} // namespace galley
