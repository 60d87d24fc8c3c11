#pragma once

#include "cook/interface/context.h"

namespace galley {

/// The processor of `audio_handler`.
[[nodiscard]] Result<void> process_audio(Context& context);

} // namespace galley
