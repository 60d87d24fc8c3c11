#pragma once

#include <galley/core/bytes.h>
#include <galley/data/data_node.h>

namespace galley {

/// What `inspect` shows of a `FNT` payload, which may be untrusted.
[[nodiscard]] Result<DataNode> describe_font(Bytes payload);

} // namespace galley
