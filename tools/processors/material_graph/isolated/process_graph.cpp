#include "processors/material_graph/isolated/process_graph.h"

namespace galley {

Result<void> process_material_graph(Context& /*context*/) {
    return Error{ErrorCode::unsupported, "this build cannot do that"};
}

} // namespace galley
