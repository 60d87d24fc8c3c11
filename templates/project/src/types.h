// The game's types, declared once for the game and for the cooker.

#pragma once

#include <galley/data/type.h>

struct Rules {
    std::string title;
    std::uint32_t lives = 1;
};

inline void describe(galley::StructType<Rules>& type) {
    type.name("Rules")
        .field("title", &Rules::title, "Shown at the start.")
        .field("lives", &Rules::lives, "Of a new player.", {.min = 1, .max = 99});
}
