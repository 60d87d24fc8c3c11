// Taking canonical nodes apart and putting them together.
#pragma once

#include <galley/data/type_info.h>

namespace galley::text {

/// What `canonical` holds, at any depth, that `type` has no field for; null if that is nothing.
[[nodiscard]] DataNode unknown_part(const TypeInfo& type, const DataNode& canonical);

/// Puts such a part back. What belonged to an item or an optional that is gone is dropped with it.
void restore_unknown(DataNode& node, const DataNode& unknown);

/// The members of the struct `now` that are not as in `base`, with its version if there are any.
/// Structs inside it are compared member by member, and lists whole.
[[nodiscard]] DataNode difference(const DataNode& now, const DataNode& base);

} // namespace galley::text
