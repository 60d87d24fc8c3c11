// The one place that lists what Galley can cook, show and export out of the box.

#pragma once

#include "cook/interface/handler.h"
#include "processors/model_export/model_export.h"
#include "processors/texture/texture_export.h"

namespace galley {

[[nodiscard]] std::vector<Handler> builtin_handlers();

/// The types that sources may name.
[[nodiscard]] TypeRegistry builtin_types();

/// For `Toolset::server_settings`: a server draws nothing, so it has no shader compiled.
[[nodiscard]] DataNode builtin_server_settings();

/// What `inspect` shows of a payload: an object, empty for a type that is only bytes.
[[nodiscard]] Result<DataNode> describe_payload(TypeCode type, Bytes payload, PayloadAt payload_at);

/// A payload as a file for other tools. `extension` is in lower case, without the dot.
[[nodiscard]] Result<Buffer> export_payload(TypeCode type, Bytes payload,
                                            std::string_view extension, const TexturePart& part,
                                            PayloadAt payload_at, JobSystem& jobs,
                                            ToolRunner& tools);

} // namespace galley
