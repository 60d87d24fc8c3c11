#pragma once

#include <galley/core/bytes.h>
#include <galley/data/data_node.h>

namespace galley {

/// What `inspect` shows of an `ATL` payload, which may be untrusted.
[[nodiscard]] Result<DataNode> describe_atlas(Bytes payload);

} // namespace galley
