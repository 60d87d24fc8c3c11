#include <galley/c/mesh.h>

#include "c/views.h"

#include <galley/formats/collision.h>
#include <galley/formats/mesh.h>

using namespace galley;
using namespace galley::c;

static_assert(u32(Semantic::weights) == GALLEY_SEMANTIC_WEIGHTS &&
              u32(VertexFormat::uint16x4) == GALLEY_VERTEX_UINT16X4 &&
              u32(Topology::points) == GALLEY_TOPOLOGY_POINTS &&
              sizeof(Meshlet) == sizeof(GalleyMeshlet));

namespace {

GalleyAttribute attribute_of(const VertexAttribute& from) {
    return {.semantic = u32(from.semantic),
            .set = from.set,
            .format = u32(from.format),
            .offset = from.offset,
            .stride = from.stride,
            .scale = {from.scale[0], from.scale[1], from.scale[2]},
            .bias = {from.bias[0], from.bias[1], from.bias[2]},
            .error = from.error};
}

} // namespace

GalleyStatus galley_mesh_info(const GalleyAsset* mesh, GalleyMeshInfo* info, uint32_t size) {
    return ask<MeshView>(mesh, info, size, [](const MeshView& view) {
        return GalleyMeshInfo{.vertices = to_c(view.vertices()),
                              .indices = to_c(view.indices()),
                              .bounds = to_c(view.bounds()),
                              .vertex_count = view.vertex_count(),
                              .index_count = view.index_count(),
                              .index_size = size_of(view.index_format()),
                              .attribute_count = u32(view.attribute_count()),
                              .part_count = u32(view.part_count()),
                              .lod_count = u32(view.lod_count()),
                              .target_count = u32(view.target_count()),
                              .meshlet_count = u32(view.meshlets().size()),
                              .meshlets =
                                  reinterpret_cast<const GalleyMeshlet*>(view.meshlets().data()),
                              .meshlet_vertices = to_c(bytes_of(view.meshlet_vertices())),
                              .meshlet_corners = to_c(view.meshlet_corners())};
    });
}

GalleyStatus galley_mesh_attribute(const GalleyAsset* mesh, uint32_t index,
                                   GalleyAttribute* attribute, uint32_t size) {
    const auto make = [&](const MeshView& view) { return attribute_of(view.attribute(index)); };
    return ask_at<MeshView>(mesh, index, &MeshView::attribute_count, attribute, size, make);
}

GalleyStatus galley_mesh_decode(const GalleyAsset* mesh, uint32_t attribute, float* values,
                                uint64_t count) {
    const MeshView* view = nullptr;
    GALLEY_C_TRY(find_view(mesh, view));
    GALLEY_C_TRY(check_array(values, count, std::uint64_t{4} * view->vertex_count()));
    if (attribute >= view->attribute_count()) return GALLEY_ERROR_OUT_OF_RANGE;
    const VertexAttribute stored = view->attribute(attribute);
    for (std::uint32_t vertex = 0; vertex < view->vertex_count(); ++vertex) {
        values = std::ranges::copy(view->value(stored, vertex), values).out;
    }
    return GALLEY_OK;
}

GalleyStatus galley_mesh_part(const GalleyAsset* mesh, uint32_t index, uint32_t level,
                              GalleyMeshPart* part, uint32_t size) {
    const auto count = [&](const MeshView& view) {
        return level < view.lod_count() ? view.part_count() : 0;
    };
    return ask_at<MeshView>(mesh, index, count, part, size, [&](const MeshView& view) {
        const MeshPart found = view.part(index, level);
        return GalleyMeshPart{.material = to_c(found.material),
                              .bounds = to_c(found.bounds),
                              .topology = u32(found.topology),
                              .first_index = found.first_index,
                              .index_count = found.index_count,
                              .first_meshlet = found.first_meshlet,
                              .meshlet_count = found.meshlet_count};
    });
}

GalleyStatus galley_mesh_lod(const GalleyAsset* mesh, uint32_t level, GalleyMeshLod* lod,
                             uint32_t size) {
    const auto make = [&](const MeshView& view) {
        const MeshLod found = view.lod(level);
        return GalleyMeshLod{.triangle_count = found.triangle_count, .error = found.error};
    };
    return ask_at<MeshView>(mesh, level, &MeshView::lod_count, lod, size, make);
}

GalleyStatus galley_mesh_target(const GalleyAsset* mesh, uint32_t index, GalleyMorphTarget* target,
                                uint32_t size) {
    const auto make = [&](const MeshView& view) {
        const MorphTarget found = view.target(index);
        return GalleyMorphTarget{
            .name = to_c(found.name), .reach = to_c(found.reach), .weight = found.weight};
    };
    return ask_at<MeshView>(mesh, index, &MeshView::target_count, target, size, make);
}

GalleyStatus galley_mesh_target_delta(const GalleyAsset* mesh, uint32_t index,
                                      GalleySemantic semantic, uint32_t set, GalleyAttribute* delta,
                                      uint32_t size) {
    if (!clear(delta, size) || semantic > GALLEY_SEMANTIC_WEIGHTS || set > UINT16_MAX)
        return GALLEY_ERROR_ARGUMENT;
    const MeshView* view = nullptr;
    GALLEY_C_TRY(find_view(mesh, view));
    if (index >= view->target_count()) return GALLEY_ERROR_OUT_OF_RANGE;
    const std::optional<VertexAttribute> found =
        view->find_delta(index, static_cast<Semantic>(semantic), static_cast<std::uint16_t>(set));
    if (!found) return GALLEY_ERROR_NOT_FOUND;
    return put(attribute_of(*found), delta, size);
}

GalleyStatus galley_collision_info(const GalleyAsset* collision, GalleyCollisionInfo* info,
                                   uint32_t size) {
    return ask<CollisionView>(collision, info, size, [](const CollisionView& view) {
        return GalleyCollisionInfo{
            .positions = reinterpret_cast<const float*>(view.positions().data()),
            .indices = reinterpret_cast<const std::uint32_t*>(view.triangles().data()),
            .vertex_count = u32(view.positions().size()),
            .triangle_count = u32(view.triangles().size()),
            .bounds = to_c(view.bounds()),
            .error = view.error()};
    });
}
