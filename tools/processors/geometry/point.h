// Vector arithmetic for whatever is computed from a mesh. It needs nothing beyond a square root, so
// every CPU gives the same bytes.

#pragma once

#include <galley/formats/geometry.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

namespace galley {

/// A place or a direction in doubles, in which no product of a mesh's floats overflows or vanishes.
struct Point {
    double x = 0, y = 0, z = 0;

    [[nodiscard]] static Point of(const Float3& v) { return {v[0], v[1], v[2]}; }

    /// From three floats a vertex.
    [[nodiscard]] static Point at(std::span<const float> values, std::size_t vertex) {
        return {values[3 * vertex], values[3 * vertex + 1], values[3 * vertex + 2]};
    }

    void store(float* to) const {
        to[0] = static_cast<float>(x);
        to[1] = static_cast<float>(y);
        to[2] = static_cast<float>(z);
    }

    [[nodiscard]] bool is_zero() const { return dot(*this, *this) == 0; }

    /// Zero stays zero.
    [[nodiscard]] Point unit() const { return is_zero() ? Point() : *this * (1 / length(*this)); }

    /// Its shadow on the plane that has the unit vector `normal`, at unit length.
    [[nodiscard]] Point flattened(Point normal) const {
        return (*this - normal * dot(*this, normal)).unit();
    }

    friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend Point operator*(Point a, double s) { return {a.x * s, a.y * s, a.z * s}; }
    friend double dot(Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
    friend double length(Point a) { return std::sqrt(dot(a, a)); }
    friend Point cross(Point a, Point b) {
        return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    }
};

/// A triangle, by where its corners are.
struct Corners {
    Point a, b, c;

    /// Along its normal, as long as its area is large.
    [[nodiscard]] Point area() const { return cross(b - a, c - a) * 0.5; }
    [[nodiscard]] Point centroid() const { return (a + b + c) * (1.0 / 3); }
};

/// The angle between two unit vectors, to 1e-7 radians: Abramowitz and Stegun, 4.4.46.
[[nodiscard]] inline double angle_between(Point a, Point b) {
    const double cosine = dot(a, b);
    const double x = std::min(std::abs(cosine), 1.0);
    double sum = 0;
    for (const double term : {-0.0012624911, 0.0066700901, -0.0170881256, 0.0308918810,
                              -0.0501743046, 0.0889789874, -0.2145988016, 1.5707963050}) {
        sum = sum * x + term;
    }
    const double acute = std::sqrt(1 - x) * sum;
    return cosine < 0 ? std::numbers::pi - acute : acute;
}

} // namespace galley
