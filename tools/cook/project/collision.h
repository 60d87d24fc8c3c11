#pragma once

#include "cook/project/plan.h"

namespace galley {

/// The error for `source`, whose address `other` has too. It prints a setting that resolves it.
[[nodiscard]] Diagnostic describe_collision(const Source& source, const Source& other);

} // namespace galley
