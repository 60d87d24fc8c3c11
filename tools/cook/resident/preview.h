#pragma once

#include "cook/resident_cook.h"

namespace galley {

/// `ResidentCook::preview`. Afterwards `cook` is as it was.
[[nodiscard]] Result<Preview> cook_preview(CookState& cook, CookHandle& handle,
                                           const PreviewRequest& request);

} // namespace galley
