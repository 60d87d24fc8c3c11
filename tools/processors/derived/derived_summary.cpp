#include "processors/derived/derived_summary.h"

#include "processors/geometry/bounds_node.h"

#include <galley/formats/collision.h>

namespace galley {

Result<DataNode> describe_collision(Bytes payload) {
    GALLEY_LET(const CollisionView collision, CollisionView::open(payload));
    return DataNode::object({{"triangles", collision.triangles().size()},
                             {"vertices", collision.positions().size()},
                             {"error", to_node(collision.error())},
                             {"bounds", node_of(collision.bounds())}});
}

} // namespace galley
