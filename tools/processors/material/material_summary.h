#pragma once

#include <galley/core/bytes.h>
#include <galley/data/data_node.h>

namespace galley {

/// What `inspect` shows of a `MAT` payload, which may be untrusted.
[[nodiscard]] Result<DataNode> describe_material(Bytes payload);

/// What `inspect` shows of a `MIN` payload, which may be untrusted.
[[nodiscard]] Result<DataNode> describe_material_instance(Bytes payload);

} // namespace galley
