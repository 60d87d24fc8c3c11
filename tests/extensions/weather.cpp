// A module that another depends on.

#include "sea_types.h"

#include <galley/extension/extension.h>

GALLEY_EXTENSION(registrar) {
    registrar.add_types<sea::Wind>();
}
