// The `path` of a Syngine mesh, which starts at the root of its mount though nothing in it says so.

#pragma once

#include "cook/interface/handler.h"

#include <galley_internal/scene/scene_tree.h>

namespace galley {

/// The file that the numbered component `mesh` names, as our own documents would name it; empty if
/// it names none. A path that had to be mended is reported. One that finds nothing is still given.
[[nodiscard]] std::string find_syngine_mesh(Context& context, const DataNode& mesh);

/// The paths of the numbered meshes in `tree`, which was read from the XML `source`, in its order.
[[nodiscard]] Result<std::vector<WrittenPath>> list_syngine_paths(SceneTree& tree, Bytes source);

/// `spell_reference`, except that a path from the mount's root stays bare where it was.
[[nodiscard]] std::string spell_scene_path(std::string_view path, std::string_view old_spelling);

} // namespace galley
