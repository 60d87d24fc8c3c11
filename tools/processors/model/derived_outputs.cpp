#include "processors/model/derived_outputs.h"

namespace galley {

void declare_derived(Handler& /*handler*/) {}

Result<void> emit_derived(Context& /*context*/, const ImportedModel& /*model*/,
                          const Fragments& /*fragments*/) {
    return {};
}

} // namespace galley
