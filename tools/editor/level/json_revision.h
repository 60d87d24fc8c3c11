#pragma once

#include <galley_internal/scene/scene_tree.h>

namespace galley::editor {

/// What `revise_scene_xml` does, for a document in JSON. The result is in UTF-8.
[[nodiscard]] Result<std::string> revise_scene_json(Bytes written, const SceneTree& before,
                                                    const SceneTree& after, TypeFinder find_type);

} // namespace galley::editor
