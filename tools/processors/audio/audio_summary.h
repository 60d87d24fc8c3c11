#pragma once

#include <galley/core/bytes.h>
#include <galley/data/data_node.h>

namespace galley {

/// What `inspect` shows of a `AUD` payload, which may be untrusted.
[[nodiscard]] Result<DataNode> describe_audio(Bytes payload);

} // namespace galley
