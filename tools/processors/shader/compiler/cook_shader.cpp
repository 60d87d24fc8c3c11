#include "processors/shader/compiler/cook_shader.h"

namespace galley {

Result<CookedShader> cook_shader(Context& /*context*/, std::string_view /*text*/,
                                 const ShaderSettings& /*settings*/,
                                 std::string_view /*file_name*/) {
    return Error{ErrorCode::unsupported, "this build cannot do that"};
}

} // namespace galley
