// A document opens even if a prefab of it is missing or does not cook, or else the editor could not
// mend it. What stands in for that prefab has only what the document needs: an empty object for
// each that an override or a field names, and the components that overrides remove. So all of them
// load, and are saved as they were written.

#pragma once

#include "editor/level/level_sources.h"

namespace galley::editor {

[[nodiscard]] bool is_stand_in(const PrefabLink& link);

/// Gives `sources` a stand-in for each prefab of the document `bytes` that it lacks, or has only a
/// stand-in for. It says what is wrong with each, and where that is first named.
[[nodiscard]] std::vector<Error> provide_stand_ins(Bytes bytes, SceneKind kind,
                                                   LevelSources& sources);

} // namespace galley::editor
