#include "processors/material/mapped_instance.h"

namespace galley {

Result<Buffer> map_to_instance(Context& /*context*/, const Reference& /*parent*/,
                               const MaterialInstanceContent& /*plain*/,
                               ReferToSlot /*refer_to_slot*/) {
    return Error{ErrorCode::unsupported, "this build cannot do that"};
}

} // namespace galley
