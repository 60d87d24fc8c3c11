#pragma once

#include <galley/core/bytes.h>
#include <galley/data/data_node.h>

namespace galley {

/// What `inspect` shows of a `COL` payload, which may be untrusted.
[[nodiscard]] Result<DataNode> describe_collision(Bytes payload);

} // namespace galley
