#pragma once

#include "cook/interface/handler.h"

namespace galley {

/// HLSL and GLSL to SPIR-V. It is isolated, and only the worker has its processor.
[[nodiscard]] Handler shader_handler();

/// The same for files that are named after their one stage, and so keep their extension.
[[nodiscard]] Handler shader_stage_handler();

} // namespace galley
