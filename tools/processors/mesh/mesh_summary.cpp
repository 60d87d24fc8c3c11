#include "processors/mesh/mesh_summary.h"

#include "processors/geometry/bounds_node.h"

#include <galley/core/text.h>
#include <galley/formats/mesh.h>

namespace galley {
namespace {

/// `normal`; `uv0`, for the semantics that have sets.
std::string label_of(const VertexAttribute& attribute) {
    const bool has_sets =
        attribute.semantic == Semantic::uv || attribute.semantic == Semantic::color;
    return concat(name_of(attribute.semantic), has_sets ? concat(attribute.set) : "");
}

} // namespace

Result<DataNode> describe_mesh(Bytes payload) {
    GALLEY_LET(const MeshView mesh, MeshView::open(payload));
    DataNode attributes = DataNode::object();
    for (std::size_t i = 0; i < mesh.attribute_count(); ++i) {
        attributes.set(label_of(mesh.attribute(i)), name_of(mesh.attribute(i).format));
    }
    DataNode parts = DataNode::array();
    for (std::size_t i = 0; i < mesh.part_count(); ++i) {
        const MeshPart part = mesh.part(i);
        parts.push_back(
            DataNode::object({{"triangles", part.index_count / 3},
                              {"material", part.material.empty() ? DataNode() : part.material}}));
    }
    return DataNode::object({{"triangles", mesh.triangle_count()},
                             {"vertices", mesh.vertex_count()},
                             {"index_format", name_of(mesh.index_format())},
                             {"attributes", attributes},
                             {"parts", parts},
                             {"bounds", node_of(mesh.bounds())}});
}

} // namespace galley
