#pragma once

#include <galley/formats/geometry.h>

#include <cmath>

namespace galley {

/// A place or a direction in doubles, in which no product of a mesh's floats overflows.
struct Point {
    double x = 0, y = 0, z = 0;

    [[nodiscard]] static Point of(const Float3& v) { return {v[0], v[1], v[2]}; }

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

} // namespace galley
