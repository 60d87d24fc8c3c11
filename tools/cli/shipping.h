// What `why` says of whether an asset ships.

#pragma once

#include "pack/pack_plan.h"

#include <galley_internal/formats/catalog_view.h>

namespace galley {

/// `{ships, fate, group, reach, chain: [{address, reach, kind}]}` for the entry at `index`.
[[nodiscard]] DataNode shipping_facts(const PackPlan& plan, const CatalogView& catalog,
                                      std::size_t index);

/// The same for a person.
void print_shipping(const PackPlan& plan, const CatalogView& catalog, std::size_t index);

} // namespace galley
