#pragma once

#include "processors/shader/shader_settings.h"

namespace galley {

/// What is left for the caller of `cook_shader` to do.
struct CookedShader {
    /// The payload of the shader's index. It must be the next output to be emitted, since the
    /// references to the code have been made for it. Empty if there is an error among
    /// `diagnostics`, or no entry point.
    Buffer index;

    /// Each once, and not yet reported. `file` is empty for a place in the text that was given, and
    /// otherwise the path of an include.
    std::vector<Diagnostic> diagnostics;
};

/// Compiles each stage of each variant of `text`, which is UTF-8, and emits the code as fragments
/// such as `pixel+FOG`. Includes are looked for beside the source that is being cooked.
/// `file_name` may tell the language and the stage, and may be empty. `settings.compile` is
/// the caller's to heed.
///
/// The handler must have `ShaderView::type()` among its types, `shader_libraries()` and
/// `shares_equal_outputs`.
[[nodiscard]] Result<CookedShader> cook_shader(Context& context, std::string_view text,
                                               const ShaderSettings& settings,
                                               std::string_view file_name = {});

} // namespace galley
