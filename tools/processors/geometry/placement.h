// The arithmetic of placing nodes. It is done in doubles, so that a long chain does not drift, and
// with nothing beyond a square root, so that every CPU gives the same bytes.

#pragma once

#include <galley/formats/geometry.h>

#include <optional>

namespace galley {

/// A linear map and a translation.
struct Affine {
    using Vector = std::array<double, 3>;

    /// Where the three axes go, then the origin.
    std::array<Vector, 4> columns = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};

    /// The rotation may have any length; one of zero stands for none.
    [[nodiscard]] static Affine from(const Transform& transform);
    /// The last row is taken to be (0, 0, 0, 1).
    [[nodiscard]] static Affine from(const Matrix4& matrix);

    /// The same map if it has no shear. A reflection becomes a negative scale along x.
    [[nodiscard]] Transform decomposed() const;
    /// Whether its axes are not at right angles, which a `Transform` cannot express.
    [[nodiscard]] bool has_shear() const;
    [[nodiscard]] bool is_reflection() const;

    /// Nothing if floats cannot hold it.
    [[nodiscard]] std::optional<Matrix4> matrix() const;
    /// The box around what becomes of `box`; nothing if floats cannot hold it.
    [[nodiscard]] std::optional<Bounds> applied_to(const Bounds& box) const;
};

/// `inner`, then `outer`.
[[nodiscard]] Affine operator*(const Affine& outer, const Affine& inner);

/// `rotation` at unit length; no rotation for all zeros.
[[nodiscard]] Float4 unit_quaternion(const Float4& rotation);

/// The box around both.
[[nodiscard]] Bounds merged(const Bounds& a, const Bounds& b);

/// `direction` at unit length; nothing for all zeros.
[[nodiscard]] std::optional<Float3> normalized(const Float3& direction);

} // namespace galley
