// The arithmetic of keys. The cooker measures its error with these very functions, so they use
// nothing beyond a square root, which every CPU rounds alike.

#include <galley_internal/formats/animation_keys.h>

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

Float4 mixed(const Float4& a, float of_a, const Float4& b, float of_b) {
    return {a[0] * of_a + b[0] * of_b, a[1] * of_a + b[1] * of_b, a[2] * of_a + b[2] * of_b,
            a[3] * of_a + b[3] * of_b};
}

/// Exactly `a` at 0, and wherever `b` equals it.
Float4 along_line(const Float4& a, const Float4& b, float share) {
    return mixed(a, 1, mixed(b, 1, a, -1), share);
}

/// The weight of either end is sin(share * angle) / sin(angle), summed here as a power series in
/// 1 - cos(angle), after David Eberly. Neighbouring keys need two or three terms, a half turn 24.
Float4 along_arc(const Float4& a, const Float4& b, float share) {
    constexpr int most_terms = 32;
    constexpr float negligible = 1e-8F;
    const float gap = 1 - (a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]);
    const Float2 shares = {1 - share, share};
    Float2 terms = shares;
    Float2 rest = {0, 0};
    for (int i = 1; i < most_terms && std::abs(terms[0] + terms[1]) > negligible; ++i) {
        const float factor = gap / static_cast<float>(i * (2 * i + 1));
        for (std::size_t end = 0; end < 2; ++end) {
            terms[end] *= (static_cast<float>(i * i) - shares[end] * shares[end]) * factor;
            rest[end] += terms[end];
        }
    }
    return mixed(a, shares[0] + rest[0], b, shares[1] + rest[1]);
}

} // namespace

std::string_view name_of(TrackProperty property) {
    constexpr std::string_view names[] = {"translation", "rotation", "scale", "weight"};
    return names[static_cast<std::size_t>(property)];
}

std::string_view name_of(Interpolation interpolation) {
    constexpr std::string_view names[] = {"step", "linear", "cubic"};
    return names[static_cast<std::size_t>(interpolation)];
}

Float4 unit_rotation(Float4 rotation) {
    double squared = 0;
    for (const double component : rotation) squared += component * component;
    if (!(squared > 0)) return Transform().rotation;
    const double factor = 1 / std::sqrt(squared);
    Float4 unit;
    for (std::size_t i = 0; i < 4; ++i) unit[i] = static_cast<float>(rotation[i] * factor);
    return unit;
}

AnimationKey cubic_key_between(const AnimationKey& from, const AnimationKey& to, float time) {
    const double span = double{to.time} - from.time;
    const double s = (double{time} - from.time) / span;
    AnimationKey key = {.time = time};
    for (std::size_t i = 0; i < 4; ++i) {
        const double rise = double{to.value[i]} - from.value[i];
        const double linear = from.outgoing[i] * span;
        const double cubic = linear + to.incoming[i] * span - 2 * rise;
        const double square = rise - linear - cubic;
        key.value[i] = static_cast<float>(from.value[i] + s * (linear + s * (square + s * cubic)));
        key.incoming[i] = static_cast<float>((linear + s * (2 * square + 3 * s * cubic)) / span);
    }
    key.outgoing = key.incoming;
    return key;
}

Float4 value_between(const AnimationTrack& track, const AnimationKey& from, const AnimationKey& to,
                     float time) {
    const bool turns = track.property == TrackProperty::rotation;
    if (track.interpolation == Interpolation::step) return from.value;
    if (track.interpolation == Interpolation::cubic) {
        const Float4 value = cubic_key_between(from, to, time).value;
        return turns ? unit_rotation(value) : value;
    }
    const float share = (time - from.time) / (to.time - from.time);
    return turns ? along_arc(from.value, to.value, share) : along_line(from.value, to.value, share);
}

std::uint32_t KeyGrid::code_of(float number) const {
    if (bits == whole_floats) return std::bit_cast<std::uint32_t>(number);
    if (!(step > 0)) return 0;
    const double last = (1U << bits) - 1;
    return static_cast<std::uint32_t>(std::clamp((double{number} - low) / step + 0.5, 0.0, last));
}

} // namespace galley
