#include "processors/material/material_processor.h"

#include "cook/interface/references.h"
#include "processors/data/written_paths.h"
#include "processors/material/instance_draft.h"
#include "processors/material/material_cook.h"
#include "processors/material/unused_names.h"

namespace galley {

extern const std::string_view material_code_hash;

namespace {

Result<void> process_material(Context& context) {
    GALLEY_LET(const DataNode root, read_material_document(context.source(), context.limits()));
    if (!check_keys(context, root, MaterialDocument::material)) return {};
    GALLEY_LET(const auto paths, bases_of(root, MaterialDocument::material));
    std::vector<MaterialShader> shaders;
    for (const DataNode& path : paths) {
        const Reference shader = find_reference(context, *path.as_string(), path.position());
        GALLEY_LET(const Bytes index, require_shader(context, shader));
        shaders.push_back({shader, index});
    }
    return cook_material(context, root, shaders);
}

Result<void> process_instance(Context& context) {
    GALLEY_LET(DataNode root, read_material_document(context.source(), context.limits()));
    if (!check_keys(context, root, MaterialDocument::instance)) return {};
    GALLEY_LET(const auto paths, bases_of(root, MaterialDocument::instance));
    const Reference parent = find_reference(context, *paths[0].as_string(), paths[0].position());
    GALLEY_LET(InstanceDraft draft, draft_from(context, parent));
    GALLEY_TRY(drop_unused_names(context, draft, root));

    const RenderState state = read_state(context, root, draft.state);
    GALLEY_TRY(set_variant(context, state, members_of(root, "flags"), draft));
    for (const DataNode::Member& entry : members_of(root, "parameters"))
        passes(context, set_parameter(entry, draft));
    GALLEY_TRY(set_textures(context, root, MaterialDocument::instance, draft));
    GALLEY_LET(Buffer payload, finish(context, std::move(draft)));
    context.emit("", MaterialInstanceView::type().code, std::move(payload));
    return {};
}

Handler handler_for(std::string_view name, std::string_view extension,
                    Result<void> (*process)(Context& context)) {
    return {.name = name,
            .code_hash = material_code_hash,
            .libraries = std::string(document_libraries()),
            .extensions = {extension},
            .types = {MaterialView::type(), MaterialInstanceView::type()},
            .is_foreign = is_foreign_material,
            .process = process,
            .list_paths = list_material_paths,
            .spell_path = spell_reference};
}

} // namespace

Handler material_handler() {
    return handler_for("material", "mat", process_material);
}

Handler material_instance_handler() {
    return handler_for("material_instance", "matinst", process_instance);
}

} // namespace galley
