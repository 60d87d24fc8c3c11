#pragma once

#include "cook/edits/move.h"
#include "cook/edits/relocation.h"
#include "cook/project/plan.h"

namespace galley {

/// New addresses, by old ones.
using AddressChanges = std::map<std::string, std::string>;

/// Those that references must follow. An address that is still some asset's is left out.
[[nodiscard]] AddressChanges vacated_addresses(const Plan& before, const Plan& after,
                                               const Relocation& relocation);

/// Adds to `move` what becomes of the moved assets: their new addresses, an error for each new
/// collision, and a warning for each way in which rules would treat them differently.
void note_consequences(const Plan& before, const Plan& after, const Relocation& relocation,
                       Move& move);

} // namespace galley
