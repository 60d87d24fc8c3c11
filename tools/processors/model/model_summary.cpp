#include "processors/model/model_summary.h"

#include "processors/geometry/bounds_node.h"

#include <galley/data/type.h>
#include <galley/formats/model.h>

namespace galley {

Result<DataNode> describe_model(Bytes payload) {
    GALLEY_LET(const ModelView model, ModelView::open(payload));
    // The format holds neither skins nor animations.
    return DataNode::object({{"triangles", model.triangle_count()},
                             {"skins", 0},
                             {"animations", 0},
                             {"nodes", model.node_count()},
                             {"meshes", model.mesh_count()},
                             {"bounds", node_of(model.bounds())}});
}

} // namespace galley
