// A model's units and axes are changed in its data, and not by a node above the others: a mesh is
// then right when it is loaded alone, and no node has a scale that its artist did not give it.
//
// With C for the change, a point p becomes C p, and a transform M becomes C M C⁻¹. Since C only
// scales evenly and exchanges axes, that is again a translation, a rotation and a scale, and each
// follows from the old one alone. So keys are converted one by one, and curves keep their shape.

#pragma once

#include "processors/model/imported_model.h"

namespace galley {

/// Brings all of `model` from its `space` into ours. Cameras and lights look along their node's -Z
/// both before and after, so where the axes change they move to a child that turns them.
[[nodiscard]] Result<void> convert_space(ImportedModel& model);

} // namespace galley
