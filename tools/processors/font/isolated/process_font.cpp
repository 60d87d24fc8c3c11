#include "processors/font/isolated/process_font.h"

namespace galley {

Result<void> process_font(Context& /*context*/) {
    return Error{ErrorCode::unsupported, "this build cannot do that"};
}

} // namespace galley
