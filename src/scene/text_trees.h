// Taking canonical nodes apart and putting them together.
#pragma once

#include <galley/data/type_info.h>

namespace galley::text {

/// Whether `canonical` holds, at any depth, something that `type` has no field for.
[[nodiscard]] bool has_unknown(const TypeInfo& type, const DataNode& canonical);

/// Copies those things from `loaded` into `node`, which is what has become of it. They stay with
/// their item of a list while that is unchanged, or while no other comes or goes.
void restore_unknown(const TypeInfo& type, DataNode& node, const DataNode& loaded);

/// Gives `node` those members of `others` that it lacks.
void add_missing(DataNode& node, const DataNode& others);

/// Which fields of the struct `type` the document `node` gives: an object with their names, whose
/// values are such objects for structs, and otherwise null.
[[nodiscard]] DataNode given_fields(const TypeInfo& type, const DataNode& node);

/// The members of the struct `now` that are not as in `base` or are among `given`, with its version
/// if there are any. Structs inside it are compared member by member, and lists whole.
[[nodiscard]] DataNode difference(const DataNode& now, const DataNode& base, const DataNode* given);

} // namespace galley::text
