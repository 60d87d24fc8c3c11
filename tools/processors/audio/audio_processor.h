#pragma once

#include "cook/interface/handler.h"

namespace galley {

/// For sounds. It is isolated, and only the worker has its processor.
[[nodiscard]] Handler audio_handler();

} // namespace galley
