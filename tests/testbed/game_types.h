// Types such as a game registers, with a field of every kind among them:
//
//   Voyage   formerly Trip; has a nested Motor, and references to textures and to any asset
//   Motor    at version 2, where `kilowatts` has taken the place of `horsepower`
//   Beacon   has a field called `type`

#pragma once

#include <galley/data/type_info.h>

namespace galley::testbed {

void add_game_types(TypeRegistry& types);

} // namespace galley::testbed
