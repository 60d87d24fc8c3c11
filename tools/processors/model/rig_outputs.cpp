#include "processors/model/rig_outputs.h"

namespace galley {

void declare_rig(Handler& /*handler*/) {}

Result<void> emit_rig(Context& /*context*/, const ImportedModel& /*model*/,
                      const Fragments& /*fragments*/) {
    return {};
}

} // namespace galley
