// The one place that lists what Galley can cook, show and export out of the box.

#pragma once

#include "cook/interface/handler.h"

namespace galley {

[[nodiscard]] std::vector<Handler> builtin_handlers();

/// What `inspect` shows of a payload: an object, empty for a type that is only bytes.
[[nodiscard]] Result<DataNode> describe_payload(TypeCode type, Bytes payload);

/// A payload as a file for other tools. `extension` is in lower case, without the dot.
[[nodiscard]] Result<Buffer> export_payload(TypeCode type, Bytes payload,
                                            std::string_view extension,
                                            std::optional<std::uint32_t> mip);

} // namespace galley
