// Prefabs of the Syngine engine have the elements of ours, with numbers for the types of their
// components. They become our own tree before anything checks them, and each value keeps its
// position, so there is one loader and its errors point into the file.

#pragma once

#include "cook/interface/context.h"

#include <galley_internal/scene/scene_tree.h>

namespace galley {

/// Rewrites `tree`, which was read from XML, in our own form. It is left alone unless a component's
/// `type` is a number, or an object has `type` or `gizmo`. `context` has the section `prefab`.
[[nodiscard]] Result<void> translate_syngine(SceneTree& tree, Context& context);

} // namespace galley
