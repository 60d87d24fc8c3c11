// A struct's fields with the name of its type beside them, as components and data files have it.
// The name is under `type`, or under `_type` where `type` is one of the fields.
#pragma once

#include <galley/data/data_node.h>

namespace galley {

/// The key under which `node` names its type, if it does.
[[nodiscard]] std::string_view type_key_of(const DataNode& node);

/// The object `fields`, with `type_name` in front of them.
[[nodiscard]] DataNode with_type(std::string_view type_name, const DataNode& fields);

} // namespace galley
