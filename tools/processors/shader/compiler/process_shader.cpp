#include "processors/shader/compiler/process_shader.h"

#include "cook/interface/shader_stand_in.h"
#include "processors/shader/compiler/cook_shader.h"
#include "processors/shader/shader_tokens.h"

#include <galley/formats/shader.h>

namespace galley {

Result<void> process_shader(Context& context) {
    const auto settings = context.settings<ShaderSettings>("shader");
    if (!settings.compile) {
        context.emit("", ShaderView::type().code, shader_stand_in());
        return {};
    }
    GALLEY_LET(const std::string text, shader::decode_shader(context.source()));
    GALLEY_LET(CookedShader cooked, cook_shader(context, text, settings, context.source_name()));
    for (Diagnostic& diagnostic : cooked.diagnostics) context.report(std::move(diagnostic));
    if (!cooked.index.empty()) context.emit("", ShaderView::type().code, std::move(cooked.index));
    return {};
}

} // namespace galley
