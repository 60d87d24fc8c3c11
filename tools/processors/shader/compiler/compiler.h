// All that Galley asks of a shader compiler. glslang and SPIRV-Tools are behind it, and no other
// header knows of them.

#pragma once

#include "processors/shader/shader_settings.h"

#include <galley/formats/shader.h>

namespace galley::shader {

/// A SPIR-V module.
using Spirv = std::vector<std::uint32_t>;

/// All but the text that shapes one stage's code. Its bytes are part of a key.
struct CompileOptions {
    ShaderLanguage language = ShaderLanguage::hlsl; ///< never `automatic`
    ShaderStage stage = ShaderStage::vertex;
    ShaderEnvironment environment = ShaderEnvironment::vulkan1_2;
    ShaderOptimization optimize = ShaderOptimization::speed;
    bool half_types = false;
    bool debug = false;
    bool scalar_layout = false; ///< whether buffers may be packed as GL_EXT_scalar_block_layout
};

/// Translates preprocessed `text`, which has one token a line, into SPIR-V as it comes: with names
/// and semantics, with every resource that is declared, and perhaps not yet valid. A resource of
/// HLSL that has no binding gets 0. The diagnostics' lines are those of `text`. Nothing on an
/// error.
[[nodiscard]] std::optional<Spirv> translate(std::string_view text, std::string_view entry_point,
                                             const CompileOptions& options,
                                             std::vector<Diagnostic>& diagnostics);

/// Makes `translate`'s result legal, optimises it and validates it. Decorations of what remains are
/// kept; ids are not.
[[nodiscard]] Result<Spirv> optimize(const Spirv& code, const CompileOptions& options);

/// The value of `name` if GLSL of that `#version` line has it as a macro, such as an extension's.
[[nodiscard]] std::optional<std::int64_t> predefined_in_glsl(std::string_view name,
                                                             std::string_view version,
                                                             std::optional<ShaderStage> stage,
                                                             ShaderEnvironment environment);

} // namespace galley::shader
