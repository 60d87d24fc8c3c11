#pragma once

namespace galley {

/// Gives this thread, and each that starts later, stack enough for the deepest document that the
/// limits allow. What a process inherits may not be: under `ulimit -s unlimited`, which clusters
/// like to set, a new thread gets 2 MiB. To be called first, on the main thread.
void ensure_deep_stacks();

} // namespace galley
