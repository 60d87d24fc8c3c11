#include "processors/model/assimp/process_assimp.h"

#include "processors/model/assimp/source_scene.h"
#include "processors/model/exchange_formats.h"
#include "processors/model/model_outputs.h"

namespace galley {
namespace {

Result<SourceScene> read_scene(Context& context, Warnings& warnings) {
    const std::optional<ExchangeFormat> format = exchange_format_of(context.source());
    if (!format) return Error{ErrorCode::invalid, "this is no FBX, OBJ or COLLADA file"};
    if (format == ExchangeFormat::wavefront) return read_obj(context, warnings);
    if (format == ExchangeFormat::collada) return read_collada(context, warnings);
    return read_fbx(context, warnings);
}

Result<void> import_nodes(const SourceScene& scene, ImportedModel& model) {
    const auto add = [](auto& list, const auto& item) -> std::optional<std::uint32_t> {
        if (!item) return std::nullopt;
        list.push_back(*item);
        return static_cast<std::uint32_t>(list.size() - 1);
    };
    for (const SourceNode& node : scene.nodes) {
        const std::optional<Affine> to_parent = affine_of(node.to_parent);
        if (!to_parent) return unplaceable(node);
        model.nodes.push_back({.name = node.name,
                               .parent = node.parent,
                               .local = to_parent->decomposed(),
                               .to_parent = *to_parent,
                               .camera = add(model.cameras, node.camera),
                               .light = add(model.lights, node.light)});
    }
    return {};
}

} // namespace

Result<void> process_with_assimp(Context& context) {
    static_cast<void>(context.cpu_class()); // Assimp turns angles into matrices with libm
    Warnings warnings;
    GALLEY_LET(SourceScene scene, read_scene(context, warnings));
    ImportedModel model = {.space = scene.space,
                           .animations = std::move(scene.animations),
                           .within_space = scene.within_space};
    std::vector<SourceMaterial> materials;
    std::vector<std::optional<std::uint32_t>> material_indices(scene.materials.size());
    for (std::size_t i = 0; i < scene.materials.size(); ++i) {
        if (!scene.materials[i]) continue;
        material_indices[i] = static_cast<std::uint32_t>(materials.size());
        materials.push_back(*scene.materials[i]);
    }
    GALLEY_TRY(import_nodes(scene, model));
    GALLEY_TRY(import_materials(materials, context, warnings, model));
    GALLEY_TRY(import_meshes(scene, material_indices, warnings, model));
    warnings.report_to(context);
    return emit_model(context, model);
}

} // namespace galley
