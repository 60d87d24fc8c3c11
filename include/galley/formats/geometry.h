// The plain values that meshes and models are described with. Space is right-handed, with Y up, in
// metres. There is no arithmetic here: a game has its own.

#pragma once

#include <array>

namespace galley {

/// x and y.
using Float2 = std::array<float, 2>;
/// x, y and z.
using Float3 = std::array<float, 3>;
/// x, y, z and w; or red, green, blue and alpha.
using Float4 = std::array<float, 4>;

/// Four columns of four, as OpenGL and glTF have them: elements 12 to 14 are the translation.
using Matrix4 = std::array<float, 16>;

/// A box along the axes. That of nothing is all zeros.
struct Bounds {
    Float3 min = {};
    Float3 max = {};

    friend bool operator==(const Bounds&, const Bounds&) = default;
};

/// Scales, then rotates, then translates.
struct Transform {
    Float3 translation = {0, 0, 0};
    Float4 rotation = {0, 0, 0, 1}; ///< a unit quaternion
    Float3 scale = {1, 1, 1};

    friend bool operator==(const Transform&, const Transform&) = default;
};

} // namespace galley
