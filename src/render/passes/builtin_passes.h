// Each adds the passes of one file.

#pragma once

#include "render/passes/frame_state.h"

#include <galley_internal/formats/frame_passes.h>

namespace galley::render::detail {

void add_deform_pass(PassFactories& passes);
void add_shadows_pass(PassFactories& passes);
void add_surface_passes(PassFactories& passes);
void add_sky_passes(PassFactories& passes);
void add_screen_passes(PassFactories& passes);

/// A plain struct, for `Effect::constants`.
template <class Constants>
[[nodiscard]] Bytes bytes_of_value(const Constants& constants) {
    return bytes_of(std::span(&constants, 1));
}

} // namespace galley::render::detail
