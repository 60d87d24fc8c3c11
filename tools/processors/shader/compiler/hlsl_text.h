// glslang takes some HLSL wrongly, or not at all, that a few other tokens say as well.

#pragma once

#include "processors/shader/compiler/macros.h"
#include "processors/shader/shader_settings.h"

namespace galley::shader {

/// glslang numbers a resource by its register whatever the register's letter, and gives 0 to one
/// that has none. So it is shown each binding with its shift added, and then this.
inline constexpr std::uint32_t hlsl_binding_bias = 1;

/// glslang gives an array of resources that has no size the size 1, whatever indexes it. So it is
/// shown this size, which `mended_hlsl` takes away again.
inline constexpr std::uint32_t hlsl_open_size = 65'521;

/// Appends a line to `text` for each of `tokens`, whose brackets are balanced.
[[nodiscard]] std::optional<Fault> write_hlsl(Tokens tokens, const RegisterShifts& shift,
                                              std::string& text);

} // namespace galley::shader
