// What a graph declares and does not use is not in its material. An instance that sets it is not
// wrong, though: somebody has only unplugged a wire. The names lie in a fragment of their own, as
// JSON, since a game has no use for them.

#pragma once

#include "processors/material/instance_draft.h"

namespace galley {

/// Emits the `RAW` fragment `#unused`, if `declared` has parameters, textures or flags that `used`
/// lacks. Both are descriptions, as for `cook_material`.
void emit_unused_names(Context& context, const DataNode& declared, const DataNode& used);

/// Takes those of `draft`'s material out of the instance document `root`, each with a warning.
/// Return any error as it is.
[[nodiscard]] Result<void> drop_unused_names(Context& context, const InstanceDraft& draft,
                                             DataNode& root);

} // namespace galley
