#include "processors/texture/texture_output.h"

#include "cook/interface/cook_only.h"

#include <galley/core/text.h>
#include <galley/formats/texture.h>

namespace galley {

Result<void> emit_texture(Context& context, StepOutput cooked) {
    for (Diagnostic& diagnostic : cooked.diagnostics) context.report(std::move(diagnostic));
    GALLEY_LET(const TextureView view, TextureView::open(cooked.bytes));
    const TextureShape shape = view.shape();
    context.emit("", texture_type().code, std::move(cooked.bytes));
    if (shape.faces > 1 || shape.layers > 1) {
        const std::string text = concat("faces = ", shape.faces, "\nlayers = ", shape.layers, '\n');
        context.emit(shape_fragment.name, raw_type().code, to_buffer(bytes_of(text)));
    }
    return {};
}

} // namespace galley
