#pragma once

#include "processors/shader/compiler/compiler.h"

namespace galley::shader {

/// Mends what glslang gets wrong in a module that it has just made of HLSL: it gives a remainder
/// the wrong sign, and takes `SV_ShadingRate` and `SV_Barycentrics` for ordinary
/// inputs and outputs. Arrays of `hlsl_open_size` resources lose their size.
[[nodiscard]] Spirv mended_hlsl(const Spirv& code);

} // namespace galley::shader
