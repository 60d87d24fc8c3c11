#pragma once

#include <galley/data/type.h>

namespace galley {

/// The settings under `animation`.
struct AnimationSettings {
    float error = 0.001F;
    float reach = 0.1F;
    float weight_error = 0.001F;
};

inline void describe(StructType<AnimationSettings>& type) {
    type.name("AnimationSettings")
        .field("error", &AnimationSettings::error,
               "How far, in metres, dropping and rounding keys may move any point of the model; "
               "0 keeps every clip exact.",
               {.min = 0, .max = 1000})
        .field("reach", &AnimationSettings::reach,
               "The error also holds this many metres around every node, for what the game "
               "attaches to it, or for a skin from another file.",
               {.min = 0.001, .max = 1e6})
        .field("weight_error", &AnimationSettings::weight_error,
               "How far a morph weight may be from the source's.", {.min = 0, .max = 1});
}

} // namespace galley
