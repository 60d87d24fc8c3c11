#pragma once

#include "processors/audio/samples.h"

namespace galley {

class JobSystem;

/// The integrated loudness in LUFS, by ITU-R BS.1770 with both of its gates, as EBU R 128 uses it.
/// A sound shorter than the standard's block of 400 ms, as many effects are, counts as one block.
/// Nothing if all of it is below -70 LUFS.
[[nodiscard]] std::optional<double> integrated_loudness(const Samples& sound, JobSystem& jobs);

} // namespace galley
