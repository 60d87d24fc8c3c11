// Which bundle each payload goes into.
//
// A payload is stored once. Where several bundles would have had it, a local one comes before a
// remote one, so that nothing local comes to need a download, and an uncompressed one before
// others, so that what was to be mapped still is. What only remote bundles share gets a bundle of
// its own, or each of them would bring down all of another.
//
// A bundle that is too large is divided before the payload whose address has the least hash, and so
// are its parts. An edit then moves no boundary, unless its own part outgrows the limit.

#pragma once

#include "pack/pack_plan.h"

namespace galley {

/// Gives `plan`, whose entries have their groups and fates, its payloads and bundles. `entries` are
/// the catalog's.
void assign_bundles(std::span<const CatalogEntry> entries, PackPlan& plan);

} // namespace galley
