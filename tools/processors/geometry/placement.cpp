#include "processors/geometry/placement.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace galley {
namespace {

using Vector = Affine::Vector;

/// Below this, a difference is taken for the rounding of an exporter that printed few digits.
constexpr double tolerance = 1e-3;
constexpr double largest_float = std::numeric_limits<float>::max();

Vector widened(const Float3& v) {
    return {v[0], v[1], v[2]};
}

Float3 narrowed(const Vector& v) {
    const auto narrow = [](double x) {
        return static_cast<float>(std::clamp(x, -largest_float, largest_float));
    };
    return {narrow(v[0]), narrow(v[1]), narrow(v[2])};
}

bool fits_floats(const Vector& v) {
    return std::ranges::all_of(v, [](double x) { return std::abs(x) <= largest_float; });
}

Vector plus(const Vector& a, const Vector& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

Vector times(const Vector& v, double factor) {
    return {v[0] * factor, v[1] * factor, v[2] * factor};
}

double dot(const Vector& a, const Vector& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Vector cross(const Vector& a, const Vector& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double length(const Vector& v) {
    return std::sqrt(dot(v, v));
}

/// Zeros stay zeros.
Vector unit(const Vector& v) {
    const double size = length(v);
    return size > 0 ? Vector{v[0] / size, v[1] / size, v[2] / size} : v;
}

Vector turned(const Affine& map, const Vector& v) {
    const auto& c = map.columns;
    return plus(plus(times(c[0], v[0]), times(c[1], v[1])), times(c[2], v[2]));
}

/// Gives the axes that a scale of zero has wiped out a direction again.
void complete(std::array<Vector, 3>& axes) {
    const auto is_lost = [&](std::size_t i) { return axes[i % 3] == Vector{}; };
    if (is_lost(0) && is_lost(1) && is_lost(2)) axes[0] = {1, 0, 0};
    for (std::size_t i = 0; i < 3; ++i) {
        if (is_lost(i) || !is_lost(i + 1) || !is_lost(i + 2)) continue;
        const Vector aside = std::abs(axes[i][2]) < 0.5 ? Vector{0, 0, 1} : Vector{1, 0, 0};
        axes[(i + 1) % 3] = unit(cross(aside, axes[i]));
    }
    for (std::size_t i = 0; i < 3; ++i) {
        if (is_lost(i)) axes[i] = cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
    }
}

/// The quaternion that takes x, y and z to `a`. Each row below is that quaternion times four of
/// one of its own components; the row of the largest component loses the fewest digits.
Float4 rotation_to(const std::array<Vector, 3>& a) {
    const double xy = a[0][1] + a[1][0];
    const double xz = a[0][2] + a[2][0];
    const double yz = a[1][2] + a[2][1];
    const double xw = a[1][2] - a[2][1];
    const double yw = a[2][0] - a[0][2];
    const double zw = a[0][1] - a[1][0];
    const double rows[4][4] = {{1 + a[0][0] - a[1][1] - a[2][2], xy, xz, xw},
                               {xy, 1 - a[0][0] + a[1][1] - a[2][2], yz, yw},
                               {xz, yz, 1 - a[0][0] - a[1][1] + a[2][2], zw},
                               {xw, yw, zw, 1 + a[0][0] + a[1][1] + a[2][2]}};
    std::size_t best = 3;
    for (std::size_t i = 0; i < 3; ++i) {
        if (rows[i][i] > rows[best][best]) best = i;
    }
    Float4 scaled;
    for (std::size_t i = 0; i < 4; ++i) scaled[i] = static_cast<float>(rows[best][i]);
    return unit_quaternion(scaled);
}

double squared_length(const Float4& q) {
    double sum = 0;
    for (const double component : q) sum += component * component;
    return sum;
}

} // namespace

Affine Affine::from(const Transform& transform) {
    const auto [x, y, z, w] = std::array<double, 4>{transform.rotation[0], transform.rotation[1],
                                                    transform.rotation[2], transform.rotation[3]};
    const double norm = squared_length(transform.rotation);
    const double s = norm > 0 ? 2 / norm : 0;
    const Vector right = {1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)};
    const Vector up = {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)};
    const Vector back = {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)};
    return {{times(right, transform.scale[0]), times(up, transform.scale[1]),
             times(back, transform.scale[2]), widened(transform.translation)}};
}

Affine Affine::from(const Matrix4& matrix) {
    Affine map;
    for (std::size_t i = 0; i < 4; ++i) {
        map.columns[i] = {matrix[4 * i], matrix[4 * i + 1], matrix[4 * i + 2]};
    }
    return map;
}

Transform Affine::decomposed() const {
    Vector scale = {length(columns[0]), length(columns[1]), length(columns[2])};
    std::array<Vector, 3> axes = {unit(columns[0]), unit(columns[1]), unit(columns[2])};
    if (is_reflection()) {
        scale[0] = -scale[0];
        axes[0] = times(axes[0], -1);
    }
    complete(axes);
    return {narrowed(columns[3]), rotation_to(axes), narrowed(scale)};
}

bool Affine::has_shear() const {
    const auto leans = [&](std::size_t a, std::size_t b) {
        return std::abs(dot(unit(columns[a]), unit(columns[b]))) > tolerance;
    };
    return leans(0, 1) || leans(1, 2) || leans(2, 0);
}

bool Affine::is_reflection() const {
    return dot(cross(columns[0], columns[1]), columns[2]) < 0;
}

std::optional<Matrix4> Affine::matrix() const {
    if (!std::ranges::all_of(columns, fits_floats)) return std::nullopt;
    Matrix4 matrix = {};
    for (std::size_t i = 0; i < 4; ++i) std::ranges::copy(narrowed(columns[i]), &matrix[4 * i]);
    matrix[15] = 1;
    return matrix;
}

std::optional<Bounds> Affine::applied_to(const Bounds& box) const {
    Vector low = columns[3];
    Vector high = columns[3];
    for (std::size_t from = 0; from < 3; ++from) {
        for (std::size_t to = 0; to < 3; ++to) {
            const double a = columns[from][to] * box.min[from];
            const double b = columns[from][to] * box.max[from];
            low[to] += std::min(a, b);
            high[to] += std::max(a, b);
        }
    }
    if (!fits_floats(low) || !fits_floats(high)) return std::nullopt;
    return Bounds{narrowed(low), narrowed(high)};
}

Affine operator*(const Affine& outer, const Affine& inner) {
    Affine product;
    for (std::size_t i = 0; i < 4; ++i) product.columns[i] = turned(outer, inner.columns[i]);
    product.columns[3] = plus(product.columns[3], outer.columns[3]);
    return product;
}

Float4 unit_quaternion(const Float4& rotation) {
    const double size = std::sqrt(squared_length(rotation));
    if (size == 0) return Transform().rotation;
    Float4 result;
    for (std::size_t i = 0; i < 4; ++i) result[i] = static_cast<float>(rotation[i] / size);
    return result;
}

Bounds merged(const Bounds& a, const Bounds& b) {
    Bounds box;
    for (std::size_t i = 0; i < 3; ++i) {
        box.min[i] = std::min(a.min[i], b.min[i]);
        box.max[i] = std::max(a.max[i], b.max[i]);
    }
    return box;
}

std::optional<Float3> normalized(const Float3& direction) {
    if (direction == Float3{}) return std::nullopt;
    return narrowed(unit(widened(direction)));
}

} // namespace galley
