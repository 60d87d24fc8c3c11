#include "processors/model/model_summary.h"

#include "processors/geometry/bounds_node.h"

#include <galley/data/type.h>
#include <galley/formats/model.h>

namespace galley {

Result<DataNode> describe_model(Bytes payload) {
    GALLEY_LET(const ModelView model, ModelView::open(payload));
    std::uint64_t dropped = 0;
    for (std::size_t i = 0; i < model.mesh_count(); ++i) dropped += model.mesh(i).dropped_triangles;
    DataNode variants = DataNode::array();
    for (std::size_t i = 0; i < model.material_variant_count(); ++i) {
        variants.push_back(model.material_variant(i).name);
    }
    return DataNode::object({{"triangles", model.triangle_count()},
                             {"dropped_triangles", dropped},
                             {"skins", model.skeleton_count()},
                             {"animations", model.animation_count()},
                             {"nodes", model.total_node_count()},
                             {"meshes", model.mesh_count()},
                             {"scenes", model.scene_count()},
                             {"cameras", model.camera_count()},
                             {"lights", model.light_count()},
                             {"material_variants", variants},
                             {"bounds", node_of(model.bounds())}});
}

} // namespace galley
