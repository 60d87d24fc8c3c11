// What is done to the 8-bit mips of a texture that has transparency. All of it works in place.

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

/// Multiplies colour by alpha; in linear light, if it is `srgb`.
void premultiply(Image& image, bool srgb, JobSystem& jobs);

} // namespace galley
