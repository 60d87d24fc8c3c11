#pragma once

#include "cook/project/toolset.h"

namespace galley {

/// The whole of a worker program's main(): runs `toolset`'s processors for the `WorkerPool` that
/// started it. Started any other way, it says what it is for and gives 2.
[[nodiscard]] int run_worker(const Toolset& toolset, int argc, char** argv);

} // namespace galley
