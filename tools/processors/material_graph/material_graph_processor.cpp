#include "processors/material_graph/material_graph_processor.h"

namespace galley {

Handler material_graph_handler() {
    return {.name = "material_graph"};
}

} // namespace galley
