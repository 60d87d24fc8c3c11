#pragma once

#include <galley/core/bytes.h>
#include <galley/data/data_node.h>

namespace galley {

/// What `inspect` shows of a `SHD` payload, which may be untrusted.
[[nodiscard]] Result<DataNode> describe_shader(Bytes payload);

/// A compiled stage as a `.spv` file.
[[nodiscard]] Result<Buffer> export_shader(Bytes payload, std::string_view extension);

} // namespace galley
