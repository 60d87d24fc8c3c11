#pragma once

#include "cook/edits/move.h"
#include "cook/edits/relocation.h"
#include "cook/project/plan.h"

namespace galley {

/// Adds to `move` what becomes of the moved assets: their new addresses, an error for each new
/// collision, and a warning for each way in which rules would treat them differently.
void note_consequences(const Plan& before, const Plan& after, const Relocation& relocation,
                       Move& move);

} // namespace galley
