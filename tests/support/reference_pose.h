// Poses as the glTF specification defines them, in doubles and with the C library's trigonometry.
// It shares no arithmetic with the cooker or the sampler.

#pragma once

#include "processors/geometry/imported_rig.h"

#include <algorithm>
#include <cmath>

namespace galley::reference {

using Numbers = std::vector<double>;
using Point = std::array<double, 3>;

inline Numbers unit(Numbers q) {
    const double size = std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    for (double& component : q) component /= size;
    return q;
}

inline Numbers value_at(const ImportedChannel& channel, double time) {
    using enum ImportedChannel::Interpolation;
    const bool turns = channel.property == ImportedChannel::Property::rotation;
    const bool is_cubic = channel.interpolation == cubic;
    const auto stored = [&](std::size_t key, std::size_t part = 1) {
        const float* first = &channel.values[(is_cubic ? 3 * key + part : key) * channel.width];
        const Numbers value(first, first + channel.width);
        return turns && !is_cubic ? unit(value) : value;
    };
    const std::vector<float>& times = channel.times;
    const auto next =
        static_cast<std::size_t>(std::ranges::upper_bound(times, time) - times.begin());
    Numbers value = stored(next == 0 ? 0 : next - 1);
    if (next > 0 && next < times.size() && channel.interpolation != step) {
        const Numbers to = stored(next), out = stored(next - 1, 2), in = stored(next, 0);
        const double gap = double{times[next]} - times[next - 1];
        const double t = (time - times[next - 1]) / gap;
        std::array<double, 4> w = {1 - t, t, 0, 0};
        if (is_cubic) {
            w = {2 * t * t * t - 3 * t * t + 1, -2 * t * t * t + 3 * t * t,
                 gap * (t * t * t - 2 * t * t + t), gap * (t * t * t - t * t)};
        } else if (turns) {
            double cosine = 0;
            for (std::size_t i = 0; i < 4; ++i) cosine += value[i] * to[i];
            const double angle = std::acos(std::min(std::abs(cosine), 1.0));
            if (angle > 1e-6) w = {std::sin((1 - t) * angle), std::sin(t * angle), 0, 0};
            if (cosine < 0) w[1] = -w[1];
        }
        for (std::size_t i = 0; i < value.size(); ++i) {
            value[i] = w[0] * value[i] + w[1] * to[i] + w[2] * out[i] + w[3] * in[i];
        }
    }
    return turns ? unit(value) : value;
}

/// The translation, rotation and scale of each node.
using Pose = std::vector<std::array<Numbers, 3>>;

inline Pose pose_of(std::span<const Transform> transforms) {
    Pose pose;
    for (const auto& [t, r, s] : transforms) {
        pose.push_back(
            {Numbers(t.begin(), t.end()), unit({r.begin(), r.end()}), Numbers(s.begin(), s.end())});
    }
    return pose;
}

/// Where `point`, in the space of `node`, lies in the model's.
inline Point placed(std::span<const ImportedNode> nodes, const Pose& pose,
                    std::optional<std::uint32_t> node, Point point) {
    const auto cross = [](const Numbers& q, const Point& v) {
        return Point{q[1] * v[2] - q[2] * v[1], q[2] * v[0] - q[0] * v[2],
                     q[0] * v[1] - q[1] * v[0]};
    };
    for (; node; node = nodes[*node].parent) {
        const auto& [translation, q, scale] = pose[*node];
        for (std::size_t i = 0; i < 3; ++i) point[i] *= scale[i];
        const Point once = cross(q, point), twice = cross(q, once);
        for (std::size_t i = 0; i < 3; ++i)
            point[i] += 2 * (q[3] * once[i] + twice[i]) + translation[i];
    }
    return point;
}

} // namespace galley::reference
