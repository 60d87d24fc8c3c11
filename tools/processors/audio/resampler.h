// A polyphase filter: a sinc under a Kaiser window, tabulated for each position that an output
// frame can have between two input frames. Positions are exact fractions, so nothing drifts. Where
// two rates have too many of them, as 44,101 and 48,000 do, neighbouring rows are interpolated.
//
// Every sum is taken in one fixed order, so the result is the same on any CPU.

#pragma once

#include "processors/audio/samples.h"

namespace galley {

class JobSystem;

/// `sound` at `rate`, without delay. Up to 91% of the lower Nyquist frequency it is flat within
/// 0.001 dB, and from that frequency on it is 100 dB down. The length is rounded to whole frames,
/// as are a loop's end and length. `sound` may not be empty, and the result is not.
[[nodiscard]] Samples resampled(const Samples& sound, std::uint32_t rate, JobSystem& jobs);

/// The greatest amplitude that `sound` reaches, between its samples too, by oversampling four times
/// as ITU-R BS.1770 has it.
[[nodiscard]] float true_peak(const Samples& sound, JobSystem& jobs);

} // namespace galley
