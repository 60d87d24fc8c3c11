#include "processors/scene/syngine_numbering.h"

#include <galley/core/text.h>
#include <galley/data/xml_values.h>
#include <galley_internal/scene/scene_tree.h>

#include <algorithm>

namespace galley {
namespace {

struct Kind {
    std::string_view name;
    std::optional<std::uint64_t> older, newer;
};

constexpr Kind common_kinds[] = {
    {"Mesh", 1, 1},          {"Transform", 2, 2},  {"AI", 4, 3},
    {"Player", 8, 4},        {"Camera", 16, 5},    {"Light", 32, 6},
    {"RigidBody", 4096, 13}, {"Zone", 131072, 18}, {"Billboard", 524288, 19},
};

/// The engine sets these numbers aside and has no such components, so they prove less: 1024 is as
/// likely a newer game's own, and 16 is a camera far more often than a joint.
constexpr Kind reserved_kinds[] = {
    {"AudioEmitter", 64, 7},     {"AudioListener", 128, 8},
    {"Particles", 256, 9},       {"UI", 512, 10},
    {"Script", 1024, 11},        {"Animation", 2048, 12},
    {"PhysicsMotor", 8192, 14},  {"PhysicsCloth", 16384, 15},
    {"PhysicsJoint", 32768, 16}, {"Terrain", 65536, 17},
    {"Custom", 262144, {}},
};

std::string_view name_among(std::span<const Kind> kinds, std::uint64_t number,
                            Numbering numbering) {
    const auto column = numbering == Numbering::older ? &Kind::older : &Kind::newer;
    const auto found = std::ranges::find(kinds, std::optional(number), column);
    return found == kinds.end() ? "" : found->name;
}

/// What `number` stands for or is set aside for; empty if neither.
std::string_view purpose_of(std::uint64_t number, Numbering numbering) {
    const std::string_view common = name_among(common_kinds, number, numbering);
    return common.empty() ? name_among(reserved_kinds, number, numbering) : common;
}

/// The first id that only the older numbering has, that only the newer has, and that they disagree
/// on. Each may be null.
struct Evidence {
    const SyngineId *older = nullptr, *newer = nullptr, *ambiguous = nullptr;

    [[nodiscard]] bool conflicts() const { return older && newer; }

    [[nodiscard]] std::optional<Numbering> verdict() const {
        if (!older == !newer) return std::nullopt;
        return older ? Numbering::older : Numbering::newer;
    }
};

Evidence weigh(std::span<const SyngineId> ids, std::span<const Kind> kinds) {
    Evidence evidence;
    for (const SyngineId& id : ids) {
        const std::string_view older = name_among(kinds, id.number, Numbering::older);
        const std::string_view newer = name_among(kinds, id.number, Numbering::newer);
        if (older == newer) continue;
        const SyngineId*& first = newer.empty()   ? evidence.older
                                  : older.empty() ? evidence.newer
                                                  : evidence.ambiguous;
        if (!first) first = &id;
    }
    return evidence;
}

Diagnostic ambiguity(const SyngineId& id) {
    return {.position = id.position,
            .message = concat(
                "component type ", id.number, " is ", syngine_kind(id.number, Numbering::older),
                " in older Syngine files and ", syngine_kind(id.number, Numbering::newer),
                " in newer ones, and no other id here says which; set prefab.numbering"),
            .help = "add to galley.toml, with a pattern for the files of one age:\n"
                    "[[rule]]\n"
                    "match = \"game:/**\"\n"
                    "prefab.numbering = \"newer\"  # or \"older\""};
}

Error conflict(const Evidence& evidence) {
    const auto told = [](const SyngineId& id, Numbering numbering) {
        return concat(id.number, " (", purpose_of(id.number, numbering), ") in line ",
                      id.position.line, ", column ", id.position.column);
    };
    return {ErrorCode::invalid,
            concat("this file mixes Syngine's numberings: the older has ",
                   told(*evidence.older, Numbering::older), ", and the newer has ",
                   told(*evidence.newer, Numbering::newer), "\nrenumber one of them; or, if one ",
                   "is the game's own component, set prefab.numbering for this file"),
            std::max(evidence.older, evidence.newer)->position};
}

} // namespace

void describe(EnumType<Numbering>& type) {
    type.name("SyngineNumbering")
        .value("auto", Numbering::automatic, "By the file's ids; an error if they leave it open.")
        .value("older", Numbering::older, "Powers of two: 4 is AI, and 4096 a rigid body.")
        .value("newer", Numbering::newer, "Counted: 4 is a player, and 13 a rigid body.");
}

void describe(StructType<PrefabSettings>& type) {
    type.name("PrefabSettings")
        .field("numbering", &PrefabSettings::numbering,
               "How a Syngine file numbers its components, where its ids do not settle that.")
        .field("own_ids", &PrefabSettings::own_ids,
               "The numbers of the game's own Syngine components, which then get no warning.");
}

std::optional<SyngineId> syngine_id_of(const DataNode& component) {
    const DataNode* type = component.find(type_key_of(component));
    if (!type || !type->as_string()) return std::nullopt;
    const std::optional<std::uint64_t> number =
        read_xml_attribute(*type->as_string(), type_of<std::uint64_t>()).as_unsigned();
    if (!number) return std::nullopt;
    return SyngineId{*number, type->position()};
}

std::string_view syngine_kind(std::uint64_t number, Numbering numbering) {
    return name_among(common_kinds, number, numbering);
}

bool is_engine_id(std::uint64_t number) {
    return !purpose_of(number, Numbering::older).empty() ||
           !purpose_of(number, Numbering::newer).empty();
}

void warn_unless_own(const SyngineId& id, Context& context) {
    const auto own = context.settings<PrefabSettings>(PrefabSettings::section).own_ids;
    if (std::ranges::count(own, id.number) != 0) return;
    context.report(
        {.severity = Severity::warning,
         .position = id.position,
         .message = concat("component type ", id.number, " is in neither of Syngine's ",
                           "numberings, so it is only the attribute set '", id.number, '\''),
         .help = concat("docs/syngine.md lists the numbers; if this is the game's own, ",
                        "add to galley.toml:\n[[rule]]\nmatch = \"game:/**\"\n",
                        "prefab.own_ids = [", id.number, ']')});
}

Result<Numbering> settle_numbering(std::span<const SyngineId> ids, Context& context) {
    const Evidence common = weigh(ids, common_kinds);
    if (common.verdict()) return *common.verdict();
    const Numbering setting = context.settings<PrefabSettings>(PrefabSettings::section).numbering;
    if (setting != Numbering::automatic) return setting;
    if (common.conflicts()) return conflict(common);

    const Evidence reserved = weigh(ids, reserved_kinds);
    if (reserved.verdict()) return *reserved.verdict();
    if (reserved.conflicts()) return conflict(reserved);
    if (common.ambiguous) context.report(ambiguity(*common.ambiguous));
    return Numbering::newer; // either gives the same fields
}

} // namespace galley
