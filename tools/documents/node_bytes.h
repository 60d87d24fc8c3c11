// A tree as bytes, positions included, for two programs of one build to pass between them.

#pragma once

#include <galley/core/byte_stream.h>
#include <galley/data/data_node.h>

namespace galley {

void write_node(ByteWriter& out, const DataNode& node);

/// A failure shows in `in.ok()`.
[[nodiscard]] DataNode read_node(ByteReader& in);

} // namespace galley
