#pragma once

#include "cook/interface/context.h"

namespace galley {

/// A `RAW` fragment that only cube maps and arrays have, which says how many faces and layers they
/// have. Who asks for it learns that a texture is flat without depending on its pixels.
inline constexpr std::string_view shape_fragment = "shape";

/// Reports a cooked texture's diagnostics, and emits it as the default output, with any shape.
[[nodiscard]] Result<void> emit_texture(Context& context, StepOutput cooked);

} // namespace galley
