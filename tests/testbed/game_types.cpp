#include "testbed/game_types.h"

#include <galley/data/type.h>
#include <galley/formats/texture.h>

namespace galley::testbed {
namespace {

struct OldMotor {
    float horsepower = 100;
};
void describe(StructType<OldMotor>& type) {
    type.name("Motor").field("horsepower", &OldMotor::horsepower, "At the shaft.", {.min = 0});
}

struct Motor {
    float kilowatts = 75;
};
void describe(StructType<Motor>& type) {
    type.name("Motor")
        .field("kilowatts", &Motor::kilowatts, "At the shaft.", {.min = 0})
        .succeeds<OldMotor>([](DataNode& fields) {
            if (const DataNode* power = fields.find("horsepower"))
                fields.set("kilowatts", *power->as_number() * 0.75);
        });
}

enum class Weather : std::uint8_t { calm, stormy };
void describe(EnumType<Weather>& type) {
    type.name("Weather").value("calm", Weather::calm, "No wind.").value("stormy", Weather::stormy);
}

struct Stop {
    std::string port;
    AssetRef<TextureView> flag;
};
void describe(StructType<Stop>& type) {
    type.name("Stop")
        .field("port", &Stop::port, "Its name.")
        .field("flag", &Stop::flag, "Its flag.");
}

struct Voyage {
    std::string title;
    bool by_night = false;
    std::uint8_t crew = 4;
    double fare = 0;
    Weather weather = Weather::calm;
    std::array<float, 3> start = {};
    std::optional<std::int64_t> seed;
    Motor motor;
    std::vector<Stop> stops;
    AssetRef<TextureView> map;
    std::vector<AssetRef<void, EdgeKind::soft>> extras;
    Entity ship;
};
void describe(StructType<Voyage>& type) {
    type.name("Voyage")
        .formerly("Trip")
        .field("title", &Voyage::title, "On the ticket.")
        .field("by_night", &Voyage::by_night, "Whether it sails in the dark.")
        .field("crew", &Voyage::crew, "How many hands.", {.min = 1, .max = 40})
        .formerly("hands")
        .field("fare", &Voyage::fare, "In crowns.")
        .field("weather", &Voyage::weather, "At the start.")
        .field("start", &Voyage::start, "In metres.")
        .field("seed", &Voyage::seed, "For the waves.")
        .field("motor", &Voyage::motor, "What drives it.")
        .field("stops", &Voyage::stops, "In their order.")
        .field("map", &Voyage::map, "Shown while it loads.")
        .field("extras", &Voyage::extras, "Loaded on demand.")
        .field("ship", &Voyage::ship, "What sails.");
}

struct Beacon {
    std::string type = "fixed";
    AssetRef<TextureView> glow = {"assets:/Game/glow"};
};
void describe(StructType<Beacon>& type) {
    type.name("Beacon")
        .field("type", &Beacon::type, "How it shines.")
        .field("glow", &Beacon::glow, "Its light.");
}

} // namespace

void add_game_types(TypeRegistry& types) {
    for (const TypeInfo* type : {&type_of<Voyage>(), &type_of<Motor>(), &type_of<Beacon>()})
        (void)types.add(*type);
}

} // namespace galley::testbed
