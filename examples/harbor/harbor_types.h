// The game's own types, declared once. harbor.cpp uses them, and module.cpp tells the cooker.
#pragma once

#include <galley/data/type.h>

#include <cmath>

namespace harbor {

enum class Side : std::uint8_t { port, starboard };
inline void describe(galley::EnumType<Side>& type) {
    type.name("Side").value("port", Side::port).value("starboard", Side::starboard);
}

/// A component: see Scenes/dock.level.
struct Beacon {
    Side side = Side::port;
    float period = 4;
    float phase = 0;

    void advance(float seconds) { phase = std::fmod(phase + seconds / period, 1.F); }
};
inline void describe(galley::StructType<Beacon>& type) {
    type.name("Beacon")
        .field("side", &Beacon::side, "The side of the channel that it marks.")
        .field("period", &Beacon::period, "Seconds between flashes.", {.min = 0.5, .max = 60})
        .field("phase", &Beacon::phase, "How much of the period has passed.", {.min = 0, .max = 1});
}

/// A data type: see Data/tides.data.
struct Tides {
    float range = 0;
    std::vector<std::string> high_water = {};
};
inline void describe(galley::StructType<Tides>& type) {
    type.name("Tides")
        .field("range", &Tides::range, "From low to high water, in metres.", {.min = 0, .max = 20})
        .field("highWater", &Tides::high_water, "The times of day.");
}

} // namespace harbor
