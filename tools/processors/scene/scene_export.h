// What `inspect` and `export` make of a cooked prefab or level.

#pragma once

#include <galley/data/record.h>
#include <galley/data/type_info.h>

namespace galley {

/// Whether a scene stages `asset` whatever its components say: a preload has no type.
[[nodiscard]] bool is_preload(const RecordAsset& asset);

/// Its name, how many entities and components of each type it has, and what it stages.
[[nodiscard]] Result<DataNode> describe_scene(Bytes payload);

/// A document that cooks to the same entities. `extension` is `json`, `xml`, or the scene's kind.
[[nodiscard]] Result<Buffer> export_scene(Bytes payload, std::string_view extension,
                                          const TypeRegistry& types);

} // namespace galley
