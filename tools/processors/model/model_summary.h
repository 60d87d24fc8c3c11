// What `galley inspect` shows of the model processor's outputs. Payloads may be untrusted.

#pragma once

#include <galley/core/bytes.h>
#include <galley/data/data_node.h>

namespace galley {

/// `triangles` (each mesh once), `dropped_triangles` (the degenerate ones besides), the numbers of
/// `skins`, `animations`, `nodes`, `meshes`, `scenes`, `cameras` and `lights`, and `bounds`.
[[nodiscard]] Result<DataNode> describe_model(Bytes payload);

} // namespace galley
