#include "processors/mesh/mesh_summary.h"

#include "processors/geometry/bounds_node.h"

#include <galley/core/text.h>
#include <galley/data/type.h>
#include <galley/formats/mesh.h>

#include <meshoptimizer.h>

namespace galley {
namespace {

/// `normal`; `uv0`, for the semantics that have sets.
std::string label_of(const VertexAttribute& attribute) {
    const bool has_sets = attribute.semantic >= Semantic::uv;
    return concat(name_of(attribute.semantic), has_sets ? concat(attribute.set) : "");
}

/// The formats and the errors of some attributes, by their labels.
struct Layout {
    DataNode formats = DataNode::object(), errors = DataNode::object();

    void add(const VertexAttribute& attribute) {
        formats.set(label_of(attribute), name_of(attribute.format));
        errors.set(label_of(attribute), to_node(attribute.error));
    }
};

DataNode parts_of(const MeshView& mesh) {
    DataNode parts = DataNode::array();
    for (std::size_t i = 0; i < mesh.part_count(); ++i) {
        const MeshPart part = mesh.part(i);
        DataNode node = DataNode::object();
        node.set(std::string(name_of(part.topology)), part.index_count / corners_of(part.topology));
        node.set("material", part.material.empty() ? DataNode() : part.material);
        parts.push_back(std::move(node));
    }
    return parts;
}

DataNode lods_of(const MeshView& mesh) {
    DataNode lods = DataNode::array();
    for (std::size_t i = 0; i < mesh.lod_count(); ++i) {
        lods.push_back(DataNode::object(
            {{"triangles", mesh.lod(i).triangle_count}, {"error", to_node(mesh.lod(i).error)}}));
    }
    return lods;
}

DataNode targets_of(const MeshView& mesh) {
    DataNode targets = DataNode::array();
    for (std::size_t i = 0; i < mesh.target_count(); ++i) {
        const MorphTarget target = mesh.target(i);
        DataNode& node = targets.push_back(
            DataNode::object({{"name", target.name}, {"weight", to_node(target.weight)}}));
        Layout layout;
        for (std::size_t k = 0; k < target.delta_count; ++k) {
            layout.add(mesh.delta(target.first_delta + k));
        }
        node.set("attributes", std::move(layout.formats));
        node.set("errors", std::move(layout.errors));
    }
    return targets;
}

/// The vertices that full detail shades for each triangle, with a FIFO cache of 16.
float cache_miss_ratio(const MeshView& mesh) {
    std::vector<std::uint32_t> indices(std::size_t{3} * mesh.triangle_count());
    for (std::uint32_t i = 0; i < indices.size(); ++i) indices[i] = mesh.index(i);
    return meshopt_analyzeVertexCache(indices.data(), indices.size(), mesh.vertex_count(), 16, 0, 0)
        .acmr;
}

} // namespace

Result<DataNode> describe_mesh(Bytes payload) {
    GALLEY_LET(const MeshView mesh, MeshView::open(payload));
    Layout layout;
    for (std::size_t i = 0; i < mesh.attribute_count(); ++i) layout.add(mesh.attribute(i));
    return DataNode::object({{"triangles", mesh.triangle_count()},
                             {"dropped_triangles", mesh.dropped_triangles()},
                             {"vertices", mesh.vertex_count()},
                             {"index_format", name_of(mesh.index_format())},
                             {"cache_miss_ratio", to_node(cache_miss_ratio(mesh))},
                             {"attributes", layout.formats},
                             {"errors", layout.errors},
                             {"parts", parts_of(mesh)},
                             {"lods", lods_of(mesh)},
                             {"morph_targets", targets_of(mesh)},
                             {"meshlets", mesh.meshlets().size()},
                             {"bounds", node_of(mesh.bounds())}});
}

} // namespace galley
