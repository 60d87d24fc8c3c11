#include "processors/model/prefab_output.h"

namespace galley {

void declare_prefab(Handler& /*handler*/) {}

Result<void> emit_prefab(Context& /*context*/, const ImportedModel& /*model*/,
                         const Fragments& /*fragments*/) {
    return {};
}

} // namespace galley
