// The arithmetic of normals and tangents. In doubles, whose products neither overflow nor vanish
// for any floats, and with nothing beyond a square root, so that every CPU gives the same bytes.

#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

namespace galley {

struct Direction {
    double x = 0, y = 0, z = 0;

    /// From three floats a vertex.
    [[nodiscard]] static Direction at(std::span<const float> values, std::size_t vertex) {
        return {values[3 * vertex], values[3 * vertex + 1], values[3 * vertex + 2]};
    }

    void store(float* to) const {
        to[0] = static_cast<float>(x);
        to[1] = static_cast<float>(y);
        to[2] = static_cast<float>(z);
    }

    [[nodiscard]] Direction operator+(const Direction& b) const {
        return {x + b.x, y + b.y, z + b.z};
    }
    [[nodiscard]] Direction operator-(const Direction& b) const { return *this + b * -1; }
    [[nodiscard]] Direction operator*(double by) const { return {x * by, y * by, z * by}; }

    [[nodiscard]] double dot(const Direction& b) const { return x * b.x + y * b.y + z * b.z; }
    [[nodiscard]] Direction cross(const Direction& b) const {
        return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
    }

    [[nodiscard]] bool is_zero() const { return dot(*this) == 0; }

    /// Zero stays zero.
    [[nodiscard]] Direction unit() const {
        return is_zero() ? Direction() : *this * (1 / std::sqrt(dot(*this)));
    }

    /// Its shadow on the plane that has the unit vector `normal`, at unit length.
    [[nodiscard]] Direction flattened(const Direction& normal) const {
        return (*this - normal * dot(normal)).unit();
    }
};

/// The angle between two unit vectors, to 1e-7 radians: Abramowitz and Stegun, 4.4.46.
[[nodiscard]] inline double angle_between(const Direction& a, const Direction& b) {
    const double cosine = a.dot(b);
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
