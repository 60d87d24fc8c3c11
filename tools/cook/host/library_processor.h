#pragma once

#include "cook/host/loaded_library.h"
#include "cook/interface/handler.h"

namespace galley {

/// Runs the processor that `library` has for `handler`, with `context` behind the C ABI's table.
[[nodiscard]] Result<void> run_library_processor(const LoadedLibrary& library,
                                                 const Handler& handler, Context& context);

} // namespace galley
