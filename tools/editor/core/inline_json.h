#pragma once

#include <galley/data/data_node.h>

namespace galley::editor {

/// `node` on one line, as a person would write it.
[[nodiscard]] std::string inline_json(const DataNode& node);

} // namespace galley::editor
