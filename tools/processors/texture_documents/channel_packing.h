#pragma once

#include "processors/texture/images/image.h"

namespace galley {

/// Fills one channel of `result` with the channel `from` of `source`, or with 1 less its values.
/// The depths may differ. A smaller source is stretched bilinearly, as a GPU would sample it with
/// clamped coordinates; no side of it is longer than the result's.
void copy_channel(const Image& source, std::size_t from, bool invert, Image& result, std::size_t to,
                  JobSystem& jobs);

/// Fills one channel of `result` with `value`, from 0 to 1.
void fill_channel(float value, Image& result, std::size_t to);

} // namespace galley
