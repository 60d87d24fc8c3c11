// What is done to the mips of a texture that has transparency. They have 8 bits or floats, and
// cutoffs count in 255ths either way. All of it works in place.

#pragma once

#include "processors/texture/images/image.h"

namespace galley {

/// Gives each wholly transparent pixel the colour of what is visible near it, so that a GPU's
/// filter pulls in no dark fringe. `chain` runs down to 1x1 and was filtered by alpha.
void bleed_colors(std::span<Image> chain, JobSystem& jobs);

/// The share of pixels, from 0 to 1, whose alpha is at least `cutoff`.
[[nodiscard]] double coverage_of(const Image& image, std::uint8_t cutoff, JobSystem& jobs);

/// Bends the alpha of `image` so that its `coverage_of` is as near to `coverage` as can be. Wholly
/// transparent pixels stay so. `cutoff` is not 0.
void restore_coverage(Image& image, std::uint8_t cutoff, double coverage, JobSystem& jobs);

/// Makes alpha full where it is at least `cutoff`, and zero elsewhere.
void cut_out(Image& image, std::uint8_t cutoff, JobSystem& jobs);

/// Multiplies colour by alpha; in linear light, if its 8 bits are `srgb`.
void premultiply(Image& image, bool srgb, JobSystem& jobs);

} // namespace galley
