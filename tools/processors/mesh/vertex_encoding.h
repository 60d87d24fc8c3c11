#pragma once

#include "processors/mesh/indexing.h"
#include "processors/mesh/vertex_layout.h"

namespace galley {

/// One channel of one part in its format, with nothing between the vertices.
struct EncodedChannel {
    Buffer bytes;
    float error = 0; ///< the largest distance of a decoded value from the source's
    Bounds bounds;   ///< of the decoded x, y and z
};

/// A part that lacks the channel gets its neutral value.
[[nodiscard]] EncodedChannel encode_channel(const ImportedPart& part, const Channel& channel,
                                            JobSystem& jobs);

} // namespace galley
