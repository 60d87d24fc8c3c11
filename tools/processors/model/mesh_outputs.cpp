#include "processors/model/mesh_outputs.h"

#include "processors/geometry/in_parallel.h"
#include "processors/mesh/mesh_builder.h"

#include <galley/core/text.h>

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

std::optional<std::uint16_t> normal_map_set(const ImportedMaterial& material) {
    std::optional<std::uint16_t> set;
    for (const ImportedSlot& used : material.slots) {
        // A clear coat's normal map counts only if the surface beneath has none.
        if (used.role == TextureRole::normal && (!set || used.slot.name == "normal")) {
            set = used.slot.uv_set;
        }
    }
    return set;
}

/// The geometry must serve the part in every variant.
PartUse use_of(const ImportedPart& part, const ImportedModel& model) {
    PartUse use;
    for (const std::uint32_t index : part.materials()) {
        const ImportedMaterial& material = model.materials[index];
        use.keeps_order |= material.alpha_mode == AlphaMode::blend;
        use.double_sided |= material.double_sided;
        for (const ImportedSlot& used : material.slots) use.uv_sets.push_back(used.slot.uv_set);
        if (!use.normal_map_set) use.normal_map_set = normal_map_set(material);
    }
    return use;
}

/// Materials tile their textures, and those of a quantized file scale its UVs back to their range.
double uv_scale_of(const ImportedMesh& mesh, const ImportedModel& model) {
    float largest = 0;
    for (const ImportedPart& part : mesh.parts) {
        for (const std::uint32_t material : part.materials()) {
            for (const ImportedSlot& used : model.materials[material].slots) {
                const auto [u, v] = used.slot.transform.scale;
                largest = std::max({largest, std::abs(u), std::abs(v)});
            }
        }
    }
    return std::max(largest, 1.F);
}

std::vector<MeshPlacement> placements_of(const ImportedModel& model) {
    const std::vector<double> scales = mesh_scales(model);
    std::vector<MeshPlacement> placements(scales.size());
    double largest_side = 0;
    for (std::size_t i = 0; i < placements.size(); ++i) {
        placements[i].uv_scale = uv_scale_of(model.meshes[i], model);
        placements[i].scale = scales[i];
        if (placements.size() == 1) break;
        largest_side = std::max(largest_side, scales[i] * longest_side(bounds_of(model.meshes[i])));
    }
    for (MeshPlacement& placement : placements) placement.largest_side = largest_side;
    return placements;
}

Result<void> emit_mesh(Context& context, const Fragments& fragments, const std::string& fragment,
                       const ImportedMesh& source, BuiltMesh& mesh) {
    for (const std::string& warning : mesh.warnings) {
        context.report({.severity = Severity::warning, .message = concat(fragment, ": ", warning)});
    }
    std::map<std::uint32_t, std::string> addresses;
    for (std::size_t i = 0; i < source.parts.size(); ++i) {
        const auto material = source.parts[i].material;
        if (!material) continue;
        std::string& address = addresses[*material];
        if (address.empty()) {
            GALLEY_LET(address, refer_to_own(context, fragments.materials[*material],
                                             MaterialInstanceView::type().code, EdgeKind::hard));
        }
        mesh.parts[i].material = address;
    }
    context.emit(fragment, MeshView::type().code, write_mesh(mesh.content()));
    return {};
}

} // namespace

void declare_meshes(Handler& handler) {
    handler.types.push_back(MeshView::type());
    handler.settings.push_back({"mesh", &type_of<MeshSettings>()});
    handler.libraries += concat(", ", mesh_libraries());
}

Result<std::map<std::uint32_t, EmittedMesh>> emit_meshes(Context& context, ImportedModel& model,
                                                         const Fragments& fragments) {
    const auto settings = context.settings<MeshSettings>("mesh");
    const std::vector<MeshPlacement> placements = placements_of(model);
    auto built = in_parallel<BuiltMesh>(context.jobs(), model.meshes.size(), [&](std::size_t i) {
        if (fragments.meshes[i].empty()) return Result<BuiltMesh>(BuiltMesh());
        std::vector<PartUse> uses;
        for (const ImportedPart& part : model.meshes[i].parts) uses.push_back(use_of(part, model));
        return build_mesh(model.meshes[i], uses, placements[i], settings, context.jobs());
    });
    std::map<std::uint32_t, EmittedMesh> emitted;
    for (std::uint32_t i = 0; i < built.size(); ++i) {
        const std::string& fragment = fragments.meshes[i];
        if (fragment.empty()) continue;
        if (!built[i]) {
            return Error{built[i].error().code, concat(fragment, ": ", built[i].error().message)};
        }
        BuiltMesh mesh = *std::move(built[i]);
        GALLEY_TRY(emit_mesh(context, fragments, fragment, model.meshes[i], mesh));
        emitted[i] = {mesh.bounds, mesh.lods[0].triangle_count, mesh.dropped_triangles};
    }
    return emitted;
}

} // namespace galley
