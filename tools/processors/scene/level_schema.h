#pragma once

#include <galley/data/type_info.h>

namespace galley {

/// The JSON Schema of a level, or of a prefab, whose components are among `types`. It knows keys
/// and values, but not whether the objects that they name exist.
[[nodiscard]] DataNode level_schema(const TypeRegistry& types);

} // namespace galley
