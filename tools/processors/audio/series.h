// The few transcendental functions that sound needs, as power series in plain arithmetic. The C
// library's differ in their last bit between CPUs, and so would the cooked samples.

#pragma once

namespace galley {

/// sin(pi x).
[[nodiscard]] double sin_pi(double x);

/// The factor by which `decibels` scale an amplitude.
[[nodiscard]] double gain_of(double decibels);

/// 10 log10(`power`), which must be above 0.
[[nodiscard]] double decibels_of(double power);

/// The modified Bessel function of the first kind and order 0, for `x` up to 20.
[[nodiscard]] double bessel_i0(double x);

} // namespace galley
