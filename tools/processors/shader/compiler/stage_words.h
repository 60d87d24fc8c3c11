// The many ways in which people name stages.

#pragma once

#include <galley/formats/shader.h>

namespace galley::shader {

/// The stage that `word`, in lower case, stands for: `pixel`, `fragment`, `frag`, `ps`, `fs`.
[[nodiscard]] std::optional<ShaderStage> stage_named(std::string_view word);

/// The stage that a file's extension names.
[[nodiscard]] std::optional<ShaderStage> stage_of_extension(std::string_view file_name);

/// The same, or the one that a word of the name does: `BlurCS.hlsl`, `sky.frag.glsl`,
/// `vs_cube.hlsl`.
[[nodiscard]] std::optional<ShaderStage> stage_of_file(std::string_view file_name);

/// The stage that a function of this name is by custom the entry point of: `VSMain`, `main_ps`.
[[nodiscard]] std::optional<ShaderStage> stage_of_function(std::string_view name);

} // namespace galley::shader
