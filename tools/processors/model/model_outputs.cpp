// The context ties each reference to the next output, so outputs go out one by one, each straight
// after its references. The costly part of each kind is done beforehand, in parallel.

#include "processors/model/model_outputs.h"

#include "processors/model/derived_outputs.h"
#include "processors/model/hierarchy_output.h"
#include "processors/model/material_outputs.h"
#include "processors/model/mesh_outputs.h"
#include "processors/model/model_settings.h"
#include "processors/model/rig_outputs.h"
#include "processors/model/space_conversion.h"

namespace galley {

extern const std::string_view model_code_hash;

void declare_model(Handler& handler) {
    handler.code_hash = model_code_hash;
    handler.types.push_back(ModelView::type());
    for (const auto declare : {declare_materials, declare_meshes, declare_rig, declare_derived}) {
        declare(handler);
    }
    handler.settings.push_back({model_section, &type_of<ModelSettings>()});
}

Result<void> emit_model(Context& context, ImportedModel& model) {
    model.space = overridden(model.space, context.settings<ModelSettings>(model_section));
    GALLEY_TRY(convert_space(model));
    const Fragments fragments = name_fragments(model);
    GALLEY_TRY(emit_materials(context, model, fragments));
    GALLEY_TRY(emit_rig(context, model, fragments));
    GALLEY_TRY(emit_derived(context, model, fragments));
    GALLEY_LET(const auto meshes, emit_meshes(context, model, fragments));
    return emit_hierarchy(context, model, fragments, meshes);
}

} // namespace galley
