#pragma once

#include "cook/interface/tool_runner.h"
#include <galley/core/function_ref.h>
#include <galley/core/type_code.h>

namespace galley {

class JobSystem;

/// Gives the payload of the cooked asset at an address.
using PayloadAt = FunctionRef<Result<Buffer>(std::string_view address)>;

/// A `MDL` or `MSH` payload, with all that it uses, as a `.glb` file.
[[nodiscard]] Result<Buffer> export_model(TypeCode type, Bytes payload, std::string_view extension,
                                          PayloadAt payload_at, JobSystem& jobs, ToolRunner& tools);

} // namespace galley
