#include "processors/model/assimp/process_assimp.h"

namespace galley {

Result<void> process_with_assimp(Context& /*context*/) {
    return Error{ErrorCode::unsupported, "this build cannot do that"};
}

} // namespace galley
