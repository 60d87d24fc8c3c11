// One struct as it changed over the life of a game.
#pragma once

#include <galley/data/type.h>

namespace galley::history {

struct Ship {
    float pounds = 100;
    std::int32_t crew = 3;
    std::string title = "nameless";
};

inline void describe(StructType<Ship>& type) {
    type.name("Ship")
        .field("pounds", &Ship::pounds, {})
        .field("crew", &Ship::crew, {})
        .field("title", &Ship::title, {});
}

/// Kilograms in place of pounds, and other names.
struct Boat {
    float mass = 1;
    std::uint8_t crew = 1;
    std::string name = {};
};

inline void describe(StructType<Boat>& type) {
    type.name("Boat")
        .formerly("Ship")
        .field("mass", &Boat::mass, {}, {.min = 0})
        .field("crew", &Boat::crew, {})
        .field("name", &Boat::name, {})
        .formerly("title")
        .succeeds<Ship>([](DataNode& fields) {
            if (const DataNode* pounds = fields.find("pounds"))
                fields.set("mass", *pounds->as_number() / 2);
        });
}

/// The same key, now in tonnes.
struct Vessel {
    double mass = 0;
    std::uint8_t crew = 1;
    std::string name = {};
    bool afloat = true;

    friend bool operator==(const Vessel&, const Vessel&) = default;
};

inline void describe(StructType<Vessel>& type) {
    type.name("Vessel")
        .formerly("Boat")
        .formerly("Ship")
        .field("mass", &Vessel::mass, {})
        .field("crew", &Vessel::crew, {})
        .field("name", &Vessel::name, {})
        .field("afloat", &Vessel::afloat, {})
        .succeeds<Boat>([](DataNode& fields) {
            if (DataNode* mass = fields.find("mass")) *mass = *mass->as_number() / 1000;
        });
}

} // namespace galley::history
