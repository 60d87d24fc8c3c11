// JSON Schemas of the files that hold settings. They know keys and kinds of value; whether a
// pattern, a size or an address is well-formed is left to Galley.

#pragma once

#include "cook/project/toolset.h"

namespace galley {

[[nodiscard]] DataNode sidecar_schema(const Toolset& toolset);

/// Of `galley.toml`.
[[nodiscard]] DataNode project_schema(const Toolset& toolset);

} // namespace galley
