// Tells the cooker of the game's types.

#include "types.h"

#include <galley/extension/extension.h>

GALLEY_EXTENSION(registrar) {
    registrar.add_types<Rules>();
}
