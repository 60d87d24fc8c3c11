#pragma once

#include "cook/interface/tool_runner.h"

namespace galley {

/// An `AUD` payload as a `.wav` file.
[[nodiscard]] Result<Buffer> export_audio(Bytes payload, std::string_view extension,
                                          ToolRunner& tools);

} // namespace galley
