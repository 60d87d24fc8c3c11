// Shapes whose distances are known.

#pragma once

#include "processors/derived/surface.h"

#include <numbers>

namespace galley {

/// A closed ring around the y axis, with texture seams. It has `2 * steps * steps` triangles.
inline ImportedPart torus(std::uint32_t steps, double major = 1, double minor = 0.4) {
    ImportedPart part = {.streams = {{Semantic::position}, {Semantic::uv}}};
    const auto add = [&](std::size_t stream, std::initializer_list<double> values) {
        for (const double x : values) part.streams[stream].values.push_back(static_cast<float>(x));
    };
    for (std::uint32_t i = 0; i <= steps; ++i) {
        for (std::uint32_t k = 0; k <= steps; ++k) {
            const double u = 2 * std::numbers::pi * (i % steps) / steps;
            const double v = 2 * std::numbers::pi * (k % steps) / steps;
            const double out = major + minor * std::cos(v);
            add(0, {out * std::cos(u), minor * std::sin(v), out * std::sin(u)});
            add(1, {1.0 * i / steps, 1.0 * k / steps});
            if (i == steps || k == steps) continue;
            const std::uint32_t a = i * (steps + 1) + k;
            const std::uint32_t b = a + steps + 1;
            part.indices.insert(part.indices.end(), {a, a + 1, b, b, a + 1, b + 1});
        }
    }
    return part;
}

inline double distance_to_torus(Point p, double major = 1, double minor = 0.4) {
    return std::hypot(std::hypot(p.x, p.z) - major, p.y) - minor;
}

/// A cube with sides of two around (x, 0, 0), unwelded. The last of its six faces is the top.
inline ImportedPart cube(float x = 0, std::size_t faces = 6) {
    constexpr unsigned quads[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 2, 3, 1},
                                      {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}};
    ImportedPart part = {.streams = {{Semantic::position}}};
    for (const auto& quad : std::span(quads).first(faces)) {
        for (const unsigned k : {0U, 1U, 2U, 0U, 2U, 3U}) {
            const auto side = [&](unsigned bit) { return (quad[k] & bit) != 0 ? 1.0F : -1.0F; };
            std::vector<float>& values = part.streams[0].values;
            values.insert(values.end(), {x + side(1), side(2), side(4)});
            part.indices.push_back(static_cast<std::uint32_t>(part.indices.size()));
        }
    }
    return part;
}

inline double distance_to_cube(Point p) {
    const Point q = {std::abs(p.x) - 1, std::abs(p.y) - 1, std::abs(p.z) - 1};
    return length(Point{std::fmax(q.x, 0), std::fmax(q.y, 0), std::fmax(q.z, 0)}) +
           std::fmin(std::fmax(q.x, std::fmax(q.y, q.z)), 0);
}

/// By trying every triangle: its three edges, and its plane in barycentric coordinates.
inline double distance_by_brute_force(Point p, const Surface& surface) {
    double nearest = HUGE_VAL;
    for (std::size_t i = 0; i < surface.triangles.size(); ++i) {
        const auto [a, b, c] = surface.corners(i);
        for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
            const double t = dot(p - from, to - from) / dot(to - from, to - from);
            const Point on_edge = from + (to - from) * std::fmin(std::fmax(t, 0), 1);
            nearest = std::fmin(nearest, length(p - on_edge));
        }
        const Point u = b - a, v = c - a, w = p - a;
        const double det = dot(u, u) * dot(v, v) - dot(u, v) * dot(u, v);
        const double s = (dot(v, v) * dot(w, u) - dot(u, v) * dot(w, v)) / det;
        const double t = (dot(u, u) * dot(w, v) - dot(u, v) * dot(w, u)) / det;
        if (s < 0 || t < 0 || s + t > 1) continue;
        nearest = std::fmin(nearest, length(w - u * s - v * t));
    }
    return nearest;
}

} // namespace galley
