// The processor of the scripts that testbed.h describes.

#pragma once

#include "testbed/testbed.h"

namespace galley::testbed {

[[nodiscard]] Handler script_handler();

// What the processor knows of the toolset that it is in.
[[nodiscard]] const Build& current_build();
[[nodiscard]] const Observer& current_observer();

} // namespace galley::testbed
