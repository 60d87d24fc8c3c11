// One more asset changes a catalog all through: its hash tables, its offsets, its indices. A
// listing says the same with nothing derived, so a change stays where it is made and a delta of it
// is small. Numbers are LEB128, and a text comes after its length.
//
//   count of bundles, each { u32 id  name[32]  size  groups  u8 remote  hash[32] if remote }
//   then to the end, one entry after another:
//     type[3]  u8 1 if its version and signature are not those last seen with that type, and then
//     u16 version  signature[32]
//     hash[32]  size  its bundle xor that of the entry before
//     its position less the end of the entry last seen in that bundle, in zigzag
//     address  stored_as (empty if the same)  labels  source
//     count of edges, each { type[3]  u8 kind  address }

#pragma once

#include <galley_internal/formats/patch_plan.h>

namespace galley {

/// The entries and bundles of `build`.
[[nodiscard]] Buffer listing_of(const PackedBuild& build);

/// The build that `listing`, which may be untrusted, describes. Its catalog is written anew.
[[nodiscard]] Result<PackedBuild> build_from_listing(Bytes listing);

} // namespace galley
