// Cooked data, for people. The record's own schema is enough, so the type need not be registered.

#pragma once

#include <galley/core/bytes.h>
#include <galley/data/data_node.h>

namespace galley {

/// What `inspect` shows of a `DAT` payload.
[[nodiscard]] Result<DataNode> describe_data(Bytes payload);

/// A `DAT` payload as a document in JSON that cooks to the same bytes. `extension` is "json" or
/// "data".
[[nodiscard]] Result<Buffer> export_data(Bytes payload, std::string_view extension);

} // namespace galley
