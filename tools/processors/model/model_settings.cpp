#include "processors/model/model_settings.h"

#include <algorithm>

namespace galley {
namespace {

using Axes = std::array<Float3, 3>;

/// The shortest turn that takes `up` to our Y.
Axes axes_with_up(UpAxis up) {
    switch (up) {
    case UpAxis::x: return {{{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}};
    case UpAxis::z: return {{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}};
    case UpAxis::minus_x: return {{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}};
    case UpAxis::minus_y: return {{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};
    case UpAxis::minus_z: return {{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}};
    default: return SourceSpace().axes;
    }
}

bool is_left_handed(const Axes& axes) {
    Affine map;
    for (std::size_t i = 0; i < 3; ++i) std::ranges::copy(axes[i], map.columns[i].begin());
    return map.is_reflection();
}

} // namespace

void describe(EnumType<UpAxis>& type) {
    using enum UpAxis;
    type.name("UpAxis")
        .value("auto", automatic, "What the file says.")
        .value("x", x)
        .value("y", y)
        .value("z", z)
        .value("-x", minus_x)
        .value("-y", minus_y)
        .value("-z", minus_z);
}

void describe(EnumType<Handedness>& type) {
    using enum Handedness;
    type.name("Handedness")
        .value("auto", automatic, "What the file says.")
        .value("right", right)
        .value("left", left, "The model is mirrored from front to back.");
}

void describe(StructType<ModelSettings>& type) {
    type.name("ModelSettings")
        .field("meters_per_unit", &ModelSettings::metres_per_unit,
               "The length of the file's unit. Unless set, what the file says.",
               {.min = 1e-9, .max = 1e9})
        .field("up", &ModelSettings::up, "The file's axis that points up.")
        .field("handedness", &ModelSettings::handedness, "That of the file's axes.")
        .field("material", &ModelSettings::material,
               "A material, by path or address. The model's own become instances of it.");
}

SourceSpace overridden(SourceSpace space, const ModelSettings& settings) {
    const bool wants_left = settings.handedness == Handedness::automatic
                                ? is_left_handed(space.axes)
                                : settings.handedness == Handedness::left;
    space.metres_per_unit = settings.metres_per_unit.value_or(space.metres_per_unit);
    if (settings.up != UpAxis::automatic) space.axes = axes_with_up(settings.up);
    if (is_left_handed(space.axes) != wants_left) {
        for (Float3& axis : space.axes) axis[2] = 0 - axis[2];
    }
    return space;
}

} // namespace galley
