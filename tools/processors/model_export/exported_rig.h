#pragma once

#include "processors/model_export/glb_writer.h"

#include <galley/formats/animation.h>
#include <galley/formats/skeleton.h>

namespace galley {

/// Adds `skeleton` to `skins`. Its nodes keep their indices.
void export_skin(GlbWriter& glb, const SkeletonView& skeleton, std::string_view name);

/// Adds `clip` to `animations`, unless it moves nothing that the file has. `rest_weights` has, for
/// every node of the file, a weight for each morph target of its mesh.
void export_clip(GlbWriter& glb, const AnimationView& clip, std::string_view name,
                 std::span<const std::span<const float>> rest_weights);

} // namespace galley
