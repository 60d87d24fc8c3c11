// The files that a glTF source names, for those who move them.

#pragma once

#include "cook/interface/handler.h"

namespace galley {

/// The paths in `buffers[].uri` and `images[].uri`. Those of a GLB file cannot be rewritten.
[[nodiscard]] Result<std::vector<WrittenPath>> list_gltf_paths(const SourceToList& source);

/// `path` as a URI in a JSON string. The names that it shares with `old_spelling` stay as they were
/// written there.
[[nodiscard]] std::string spell_gltf_path(std::string_view path, std::string_view old_spelling);

} // namespace galley
