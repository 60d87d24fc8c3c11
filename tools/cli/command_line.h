#pragma once

#include "cook/project/toolset.h"

namespace galley {

/// The whole of `galley`'s main(). Its workers are the program of its own name plus `-worker`.
[[nodiscard]] int run_command_line(const Toolset& toolset, int argc, char** argv);

} // namespace galley
