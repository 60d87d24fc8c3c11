#pragma once

#include <galley/core/bytes.h>
#include <galley/data/data_node.h>

namespace galley {

/// What `inspect` shows of a `SKL` payload, which may be untrusted.
[[nodiscard]] Result<DataNode> describe_skeleton(Bytes payload);

/// What `inspect` shows of an `ANM` payload, which may be untrusted.
[[nodiscard]] Result<DataNode> describe_animation(Bytes payload);

} // namespace galley
