// Looking into the parts of a `SceneTree`, which may not have been checked yet.
#pragma once

#include <galley/data/data_node.h>

namespace galley {

/// The items under `key` of `part`; none if that is no array.
[[nodiscard]] inline std::span<DataNode> list_of(DataNode& part, std::string_view key) {
    DataNode* list = part.find(key);
    return list ? list->items() : std::span<DataNode>();
}

[[nodiscard]] inline std::span<const DataNode> list_of(const DataNode& part, std::string_view key) {
    const DataNode* list = part.find(key);
    return list ? list->items() : std::span<const DataNode>();
}

/// The string under `key` of `part`; empty if that is none.
[[nodiscard]] inline std::string_view string_at(const DataNode& part, std::string_view key) {
    const DataNode* value = part.find(key);
    return value ? value->as_string().value_or("") : "";
}

} // namespace galley
