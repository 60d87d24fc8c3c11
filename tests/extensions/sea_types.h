// What the modules `weather` and `boats` declare, as a game's own header would.

#pragma once

#include <galley/data/type.h>

namespace sea {

struct Wind {
    float knots = 5;
};

inline void describe(galley::StructType<Wind>& type) {
    type.name("Wind").field("knots", &Wind::knots, "Its speed.", {.min = 0, .max = 200});
}

struct Beacon {
    float range = 2;
#ifdef TALLER
    float height = 1;
#endif
};

inline void describe(galley::StructType<Beacon>& type) {
    type.name("Beacon").field("range", &Beacon::range, "In miles.");
#ifdef TALLER
    type.field("height", &Beacon::height, "In metres.");
#endif
}

struct FirstFreight {
    float pounds = 0;
};

inline void describe(galley::StructType<FirstFreight>& type) {
    type.name("Freight").field("pounds", &FirstFreight::pounds, "Its weight.");
}

struct Freight {
    float kilograms = 0;
    std::string label;
};

inline void describe(galley::StructType<Freight>& type) {
    type.name("Freight")
        .field("kilograms", &Freight::kilograms, "Its mass.")
        .field("label", &Freight::label, "On its side.")
        .succeeds<FirstFreight>([](galley::DataNode& fields) {
            if (const auto* pounds = fields.find("pounds"))
                fields.set("kilograms", *pounds->as_number() / 2);
        });
}

} // namespace sea
