#include "processors/audio/isolated/process_audio.h"

namespace galley {

Result<void> process_audio(Context& /*context*/) {
    return Error{ErrorCode::unsupported, "this build cannot do that"};
}

} // namespace galley
