#pragma once

#include "cook/cook_state.h"

#include <galley/formats/catalog.h>

namespace galley {

/// Visits each entry of the tree's catalog, if that is not the one that the ledger has sealed. It
/// may then list what the ledger does not know either: the state folder was deleted or damaged, or
/// the tree was copied from elsewhere.
void for_each_foreign_entry(const CookState& cook, FunctionRef<void(const CatalogEntry&)> visit);

} // namespace galley
