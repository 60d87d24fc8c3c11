// What befalls a cooked tree and Galley's own state between cooks. Each says what it did.

#pragma once

#include "incremental/dice.h"
#include "incremental/tree_snapshot.h"

namespace galley {

/// Spoils or deletes a part of the tree in `folder`, or puts back a file of an `earlier` one.
std::string damage_tree(Dice& dice, const std::string& folder, const TreeSnapshot& earlier);

/// Deletes the file, cuts it short, or changes a byte.
std::string damage_file(Dice& dice, const std::string& path);

} // namespace galley
