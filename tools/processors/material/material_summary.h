#pragma once

#include <galley/core/bytes.h>
#include <galley/core/function_ref.h>
#include <galley/data/data_node.h>

namespace galley {

/// What `inspect` shows of a `MAT` payload, which may be untrusted.
[[nodiscard]] Result<DataNode> describe_material(Bytes payload);

/// What `inspect` shows of a `MIN` payload, which may be untrusted.
[[nodiscard]] Result<DataNode> describe_material_instance(Bytes payload);

/// Gives the payload of the material at an address.
using MaterialAt = FunctionRef<Result<Buffer>(std::string_view address)>;

/// The same, with integers and booleans as such if its material can be had, which knows the types.
[[nodiscard]] Result<DataNode> describe_typed_instance(Bytes payload, MaterialAt material_at);

} // namespace galley
