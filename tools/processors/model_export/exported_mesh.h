#pragma once

#include "processors/model_export/exported_materials.h"

#include <galley/formats/mesh.h>

namespace galley {

/// What a node must know of its mesh.
struct ExportedMesh {
    std::uint32_t index = 0;
    std::size_t target_count = 0;
    bool has_joints = false;
};

/// For each address of a material, the variants that give it to one part.
using VariantsByMaterial = std::map<std::string_view, std::vector<std::uint32_t>>;

/// The same for each part of a mesh that any variant changes.
using PartVariants = std::map<std::size_t, VariantsByMaterial>;

/// Adds `mesh` at full detail, in floats, with its materials; nothing if it draws nothing. Joints
/// and weights are left out unless it `is_skinned` by some node.
[[nodiscard]] Result<std::optional<ExportedMesh>>
export_mesh(GlbWriter& glb, const MeshView& mesh, std::string_view name, bool is_skinned,
            PartVariants variants, ExportedMaterials& materials);

} // namespace galley
