// What `galley inspect` shows of the model processor's outputs. Payloads may be untrusted.

#pragma once

#include <galley/core/bytes.h>
#include <galley/data/data_node.h>

namespace galley {

/// `triangles` (each mesh once), `skins` and `animations` (those that were cooked), `nodes`,
/// `meshes` and `bounds`.
[[nodiscard]] Result<DataNode> describe_model(Bytes payload);

/// `triangles`, `vertices`, `index_format`, `attributes`, `parts` and `bounds`.
[[nodiscard]] Result<DataNode> describe_mesh(Bytes payload);

/// `alpha_mode`, `double_sided`, `parameters` and `textures`.
[[nodiscard]] Result<DataNode> describe_material(Bytes payload);

} // namespace galley
