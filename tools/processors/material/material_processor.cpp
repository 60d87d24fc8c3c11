#include "processors/material/material_processor.h"

namespace galley {

Handler material_handler() {
    return {.name = "material"};
}

Handler material_instance_handler() {
    return {.name = "material_instance"};
}

} // namespace galley
