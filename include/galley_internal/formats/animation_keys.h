// What lies between two keys. The cook judges a clip by the very code that a game plays it with.
#pragma once

#include <galley/formats/animation.h>

namespace galley {

/// The value at `time`, which is from that of `from` up to that of the later key `to`. A rotation
/// has unit length, and so must those of the keys unless the track is cubic.
[[nodiscard]] Float4 value_between(const AnimationTrack& track, const AnimationKey& from,
                                   const AnimationKey& to, float time);

/// The key that, put at `time` between two of a cubic track, would not change its course.
[[nodiscard]] AnimationKey cubic_key_between(const AnimationKey& from, const AnimationKey& to,
                                             float time);

/// `rotation` at unit length, as a view gives it; no rotation for all zeros.
[[nodiscard]] Float4 unit_rotation(Float4 rotation);

} // namespace galley
