#pragma once

#include "processors/audio/samples.h"
#include "processors/audio/sound_file.h"

#include <galley/core/function_ref.h>

namespace galley {

/// Decodes `file` to its end, with the channels in the order of WAVE and without a loop. The values
/// are kept only if `keep` says so, which is shown the shape before the length is known. It is an
/// error if there are none, or fewer than the file promises, or if one is not a number.
[[nodiscard]] Result<Samples> decode_sound(const SoundFile& file,
                                           FunctionRef<bool(const SoundShape&)> keep);

} // namespace galley
