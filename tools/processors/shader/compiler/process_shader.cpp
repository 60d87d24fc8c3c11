#include "processors/shader/compiler/process_shader.h"

namespace galley {

Result<void> process_shader(Context& /*context*/) {
    return Error{ErrorCode::unsupported, "this build cannot do that"};
}

} // namespace galley
