// Normal maps: a channel's lowest value stands for -1, and its highest for 1.

#pragma once

#include "processors/texture/images/image.h"

namespace galley {

/// What the blue of a normal map turns out to be.
enum class NormalBlue : std::uint8_t {
    outward, ///< z, facing out of the surface as it does in tangent space
    any_way, ///< z, often facing inward, as it does in object space
    absent,  ///< zero everywhere: the file had two channels
};

/// Looks at every pixel.
[[nodiscard]] NormalBlue survey_blue(const Image& image, JobSystem& jobs);

/// Sets blue to the outward z that gives each normal unit length.
void rebuild_blue(Image& image, JobSystem& jobs);

/// Negates y, which turns Direct3D's convention into OpenGL's, and back.
void flip_green(Image& image, JobSystem& jobs);

} // namespace galley
