// Seeded worlds for tests of round trips, with components of every kind of field, declared in C++
// and at run time. Every value is one that a document may give its field.
#pragma once

#include "support/results.h"

#include <galley/core/text.h>
#include <galley/data/type_store.h>
#include <galley/scene/components.h>
#include <galley/scene/world.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace galley::samples {

enum class Paint : std::int16_t { red = -1, green, black = 300 };

inline void describe(EnumType<Paint>& type) {
    type.name("Paint").value("red", Paint::red).value("green", Paint::green);
    type.value("black", Paint::black);
}

struct Mooring {
    std::string label = "bow";
    Entity to;
    std::optional<float> slack;
    std::vector<std::int32_t> knots;
};

inline void describe(StructType<Mooring>& type) {
    type.name("Mooring")
        .field("label", &Mooring::label, {})
        .field("to", &Mooring::to, {})
        .field("slack", &Mooring::slack, {})
        .field("knots", &Mooring::knots, {});
}

struct Scalars {
    bool flag = true;
    std::int8_t tiny = 0;
    std::uint16_t small = 7;
    std::int64_t large = 0;
    std::uint64_t huge = 0;
    float single = 0.1F;
    double precise = 0;
    Paint paint = Paint::green;
    std::string text = "plain";
    std::optional<std::string> note;
};

inline void describe(StructType<Scalars>& type) {
    type.name("Scalars")
        .field("flag", &Scalars::flag, {})
        .field("tiny", &Scalars::tiny, {})
        .field("small", &Scalars::small, {}, {.min = 1, .max = 1000})
        .field("large", &Scalars::large, {})
        .field("huge", &Scalars::huge, {})
        .field("single", &Scalars::single, {})
        .field("precise", &Scalars::precise, {})
        .field("paint", &Scalars::paint, {})
        .field("text", &Scalars::text, {})
        .field("note", &Scalars::note, {});
}

struct Containers {
    std::vector<std::string> words = {"default"};
    std::array<bool, 3> switches = {};
    std::vector<Paint> paints;
    std::vector<std::vector<double>> table;
    std::vector<std::optional<std::uint8_t>> gaps;
    std::optional<Float3> offset = Float3{1, 2, 3};
    Mooring main;
    std::optional<Mooring> spare;
    std::vector<Mooring> lines;
    std::array<Mooring, 2> pair;
};

inline void describe(StructType<Containers>& type) {
    type.name("Containers")
        .field("words", &Containers::words, {})
        .field("switches", &Containers::switches, {})
        .field("paints", &Containers::paints, {})
        .field("table", &Containers::table, {})
        .field("gaps", &Containers::gaps, {})
        .field("offset", &Containers::offset, {})
        .field("main", &Containers::main, {})
        .field("spare", &Containers::spare, {})
        .field("lines", &Containers::lines, {})
        .field("pair", &Containers::pair, {});
}

struct Links {
    Entity target;
    std::vector<Entity> crew;
    AssetRef<Prefab> spawns;
    AssetRef<Level, EdgeKind::soft> next;
    std::vector<AssetRef<Data>> tables;
    std::optional<AssetRef<void, EdgeKind::client_only>> anything;
};

inline void describe(StructType<Links>& type) {
    type.name("Links")
        .field("target", &Links::target, {})
        .field("crew", &Links::crew, {})
        .field("spawns", &Links::spawns, {})
        .field("next", &Links::next, {})
        .field("tables", &Links::tables, {})
        .field("anything", &Links::anything, {});
}

struct Marker {};

inline void describe(StructType<Marker>& type) {
    type.name("Marker");
}

/// The built-in components, those above, and "Cargo" and "Wind", which no C++ declares.
struct SampleTypes {
    SampleTypes() {
        const TypeInfo* ports = must(store.vector_of(type_of<std::string>()));
        const TypeInfo* cargo = must(store.structure(
            {.name = "Cargo",
             .fields = {{.name = "tonnes", .type = &type_of<float>(), .default_value = 2},
                        {.name = "ports", .type = ports},
                        {.name = "owner", .type = &type_of<Entity>()},
                        {.name = "label", .type = must(store.asset("T2D"))},
                        {.name = "line", .type = must(store.optional_of(type_of<Mooring>()))}}}));
        const TypeInfo* wind = must(store.structure(
            {.name = "Wind", .fields = {{.name = "velocity", .type = &type_of<Float3>()}}}));
        must(add_builtin_components(registry));
        for (const TypeInfo* type : {&type_of<Scalars>(), &type_of<Containers>(), &type_of<Links>(),
                                     &type_of<Marker>(), cargo, wind}) {
            must(registry.add(*type));
        }
    }

    TypeStore store;
    TypeRegistry registry;
};

/// What `random_world` makes.
struct WorldShape {
    std::size_t entities = 40;
    bool one_top = false; ///< as a prefab: one top-level entity, and no settings
    bool dangling = true; ///< whether some references lead to destroyed entities
};

/// Draws values.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : bits_(seed) {}

    std::size_t below(std::size_t count) { return static_cast<std::size_t>(bits_() % count); }
    bool one_in(std::size_t count) { return below(count) == 0; }

    template <class Range>
    auto among(const Range& range) {
        return std::data(range)[below(std::size(range))];
    }

    /// Made of what an XML attribute or a comma-separated list might stumble over; may be empty.
    std::string text() {
        static constexpr std::string_view pieces[] = {
            "buoy", "Pier", "7", " ",  ",",  "\\", "\"",   "'",    "<",   ">", "&amp;",
            "/",    "#",    "é", "船", "\n", "\t", "\r\n", "null", "]]>", "🚢"};
        std::string text;
        for (std::size_t left = below(4); left > 0; --left) text += among(pieces);
        return text;
    }

    /// Sets the value of `type` at `value`. Its entities are among `targets`, or none.
    void fill(const TypeInfo& type, void* value, std::span<const Entity> targets,
              NumberRange range = {}) {
        using Kind = TypeInfo::Kind;
        auto* to = static_cast<std::uint8_t*>(value);
        switch (type.kind) {
        case Kind::boolean: return store(to, one_in(2));
        case Kind::signed_integer:
        case Kind::unsigned_integer: return fill_integer(type, to, range);
        case Kind::floating:
            if (type.size == sizeof(float)) return store(to, number<float, std::uint32_t>(range));
            return store(to, number<double, std::uint64_t>(range));
        case Kind::enumeration: return assign(type, among(type.values).name, value);
        case Kind::string: return assign(type, text(), value);
        case Kind::asset: return assign(type, address(type.asset_type), value);
        case Kind::entity: return store(to, one_in(4) ? Entity() : among(targets));
        case Kind::structure:
            for (const FieldInfo& field : type.fields) {
                if (!one_in(4)) fill(*field.type, to + field.offset, targets, field.range);
            }
            return;
        default: break;
        }
        const std::size_t count =
            type.kind == Kind::array ? type.length : below(type.kind == Kind::vector ? 4 : 2);
        auto* first = static_cast<std::uint8_t*>(type.items.resize(type, value, count));
        for (std::size_t i = 0; i < count; ++i)
            fill(*type.element, first + i * type.element->size, targets, range);
    }

private:
    std::string address(TypeCode type) {
        if (one_in(4)) return {};
        return concat("assets:/Game/", type == any_type ? "RAW" : type.text(), '/', below(3));
    }

    void fill_integer(const TypeInfo& type, void* to, NumberRange range) {
        std::uint64_t bits = one_in(2) ? bits_() : below(3) - 1;
        if (std::isfinite(range.min) || std::isfinite(range.max)) {
            const double near = std::clamp(static_cast<double>(below(100)), range.min, range.max);
            bits = static_cast<std::uint64_t>(static_cast<std::int64_t>(near));
        }
        std::memcpy(to, &bits, type.size);
    }

    template <class Float, class Bits>
    Float number(NumberRange range) {
        const auto any = std::bit_cast<Float>(static_cast<Bits>(bits_()));
        const double round = (static_cast<double>(below(200)) - 100) / 10;
        const double number = one_in(2) && std::isfinite(any) ? any : round;
        return static_cast<Float>(std::clamp(number, range.min, range.max));
    }

    std::mt19937_64 bits_;
};

/// A world of `types`, whose handles and rows are in no order. Names may be empty or the same; tags
/// are never empty.
inline World random_world(const TypeRegistry& types, std::uint64_t seed, WorldShape shape = {}) {
    Dice dice(seed);
    World world;
    std::vector<Entity> entities;
    while (entities.size() < shape.entities) {
        const bool is_top = entities.empty() || (!shape.one_top && dice.one_in(4));
        const Entity parent = is_top ? world.root() : dice.among(entities);
        const Entity entity = entities.emplace_back(world.create(dice.text(), parent));
        if (dice.one_in(2)) must(world.set_parent(entity, parent, world.first_child(parent)));
        world.set_active(entity, !dice.one_in(5));
        while (dice.one_in(3)) world.add_tag(entity, concat(dice.text(), dice.below(3)));
    }

    std::vector<Entity> targets = entities;
    if (shape.dangling || targets.empty()) {
        targets.push_back(world.create());
        world.destroy(targets.back());
    }
    if (!shape.one_top) entities.push_back(world.root());
    for (std::size_t left = 3 * entities.size(); left > 0; --left) {
        const TypeInfo& type = *dice.among(types.types());
        dice.fill(type, world.add(dice.among(entities), type), targets);
    }
    return world;
}

} // namespace galley::samples
