#pragma once

#include "cook/interface/handler.h"

namespace galley {

/// For FBX, OBJ and COLLADA. It is isolated, and only the worker has its processor.
[[nodiscard]] Handler assimp_handler();

} // namespace galley
