#pragma once

#include "cook/cook_state.h"

namespace galley {

/// The catalog's content, made from the receipts of a cook whose actions are all done.
struct LinkedAssets {
    Buffer catalog;       ///< its payload
    bool is_clean = true; ///< whether no reference gave cause for a diagnostic, shown or not
};

/// Checks every reference and reports the broken ones, except those of assets that were left
/// alone. An edge stays in the catalog even if its target is missing.
[[nodiscard]] Result<LinkedAssets> link_assets(CookState& cook, std::span<Action* const> actions);

} // namespace galley
