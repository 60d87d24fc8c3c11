#pragma once

#include "documents/text_file.h"

#include <galley/data/data_node.h>

namespace galley {

/// Reads one document of YAML 1.2 by its core schema, in any encoding that `decode_text` takes.
/// Aliases and merge keys (`<<`) are expanded, and what they bring has the place where it is
/// written out. Keys must be strings, each once. It nests at most 256 deep, whatever `options`
/// allow.
[[nodiscard]] Result<DataNode> read_yaml(Bytes bytes, const DocumentOptions& options = {});

} // namespace galley
