#include "processors/material_graph/isolated/process_graph.h"

#include "cook/interface/cook_only.h"
#include "cook/interface/shader_stand_in.h"
#include "processors/material/material_cook.h"
#include "processors/material/unused_names.h"
#include "processors/material_graph/graph_material.h"
#include "processors/shader/compiler/cook_shader.h"

#include <galley/formats/shader.h>

namespace galley {
namespace {

/// Less what a rule that is meant for written shaders may have said of their source.
ShaderSettings settings_for_graph(Context& context) {
    auto settings = context.settings<ShaderSettings>("shader");
    settings.language = ShaderLanguage::hlsl;
    settings.entry = {};
    return settings;
}

/// Emits `#shader` and its code. Gives the index with the graph's own names, or nothing after an
/// error has been reported.
Result<Buffer> emit_shader(Context& context, const MaterialGraph& graph,
                           const GraphShader& shader) {
    const ShaderSettings settings = settings_for_graph(context);
    if (!settings.compile) {
        context.emit("shader", ShaderView::type().code, shader_stand_in());
        return shader_stand_in();
    }
    GALLEY_LET(CookedShader cooked, cook_shader(context, shader.text, settings));
    for (Diagnostic& diagnostic : cooked.diagnostics)
        context.report(at_its_node(std::move(diagnostic), graph, shader));
    if (cooked.index.empty()) return Buffer();
    GALLEY_LET(Buffer named, with_graph_names(cooked.index, shader));
    context.emit("shader", ShaderView::type().code, std::move(cooked.index));
    return named;
}

} // namespace

Result<void> process_material_graph(Context& context) {
    GALLEY_LET(const MaterialGraph graph,
               read_graph(context.source(), context.limits().document_nesting));
    const CheckedGraph checked = check_graph(graph);
    for (const GraphProblem& problem : checked.problems) context.report(to_diagnostic(problem));
    if (!checked.is_sound()) return {};

    const GraphShader shader = write_hlsl(graph, checked);
    context.emit(graph_source_fragment.name, raw_type().code, to_buffer(bytes_of(shader.text)));
    GALLEY_LET(const Buffer named, emit_shader(context, graph, shader));
    if (named.empty()) return {};

    const MaterialShader own = {{"", "shader"}, named};
    const DataNode description = material_description(graph, checked, shader);
    emit_unused_names(context, graph.material, description);
    return cook_material(context, description, {&own, 1});
}

} // namespace galley
