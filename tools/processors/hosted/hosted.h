// The processors that are built on large libraries. Only a worker links this layer, so that
// `galley` itself starts in milliseconds.

#pragma once

#include "cook/interface/handler.h"

namespace galley {

/// Gives the built-in ones among `handlers` their processors, and the process its image decoders.
void host_isolated_code(std::span<Handler> handlers);

} // namespace galley
