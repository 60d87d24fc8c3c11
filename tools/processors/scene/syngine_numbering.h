// Syngine names a component's type by a number, and has numbered them twice: as bits, then by
// counting. A file does not say which way it was written, so its ids have to.

#pragma once

#include "cook/interface/context.h"

namespace galley {

/// Which numbers a Syngine file uses for its components.
enum class Numbering : std::uint8_t { automatic, older, newer };
void describe(EnumType<Numbering>& type);

/// The section `prefab` of a source's settings.
struct PrefabSettings {
    static constexpr std::string_view section = "prefab";

    Numbering numbering = Numbering::automatic;
    std::vector<std::uint64_t> own_ids = {};
};
void describe(StructType<PrefabSettings>& type);

/// A component's `type` that is a number.
struct SyngineId {
    std::uint64_t number = 0;
    Position position = {};
};

/// The id of `component`, which was read from XML; nothing if a name gives its type.
[[nodiscard]] std::optional<SyngineId> syngine_id_of(const DataNode& component);

/// The name of the component that has `number`, such as "Zone". It is empty for a game's own, and
/// for one that the engine only reserves, since its versions disagree on those.
[[nodiscard]] std::string_view syngine_kind(std::uint64_t number, Numbering numbering);

/// Whether either numbering has or reserves `number`.
[[nodiscard]] bool is_engine_id(std::uint64_t number);

/// Warns of `id`, which is not the engine's, unless the settings say that it is the game's.
void warn_unless_own(const SyngineId& id, Context& context);

/// The numbering of a file with `ids`, which is never `automatic`. Where they do not settle it, the
/// setting does. Without that, ids that disagree are an error; an ambiguous one is reported as an
/// error that asks for the setting, and the rest of the file can still be checked.
[[nodiscard]] Result<Numbering> settle_numbering(std::span<const SyngineId> ids, Context& context);

} // namespace galley
