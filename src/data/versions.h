#pragma once

#include <galley/data/type_info.h>

namespace galley {

/// The one of the struct `type` and its previous versions that has the number `version`, or null.
[[nodiscard]] const TypeInfo* find_version(const TypeInfo& type, std::optional<double> version);

/// Turns `fields`, of the version before `type`, into a document of the version of `type`.
void migrate_fields(const TypeInfo& type, DataNode& fields);

/// As `complete`, for a value that was stored when `type` had another shape: what has no field is
/// dropped, and a field that cannot take its value keeps its default.
[[nodiscard]] Result<DataNode> salvage(const TypeInfo& type, const DataNode& stored);

} // namespace galley
