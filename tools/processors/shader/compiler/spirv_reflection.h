#pragma once

#include "processors/shader/compiler/compiler.h"

namespace galley::shader {

/// All that a module declares.
struct Declarations {
    ShaderReflection reflection;             ///< its bindings are in the module's order
    std::vector<std::uint32_t> resource_ids; ///< of the variable of each binding
};

/// Reads a module that `translate` or `optimize` has made. Without its debug information the names
/// are empty.
[[nodiscard]] Declarations reflect(const Spirv& code, ShaderLanguage language);

} // namespace galley::shader
