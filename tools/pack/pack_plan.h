// What a pack holds, and why. The plan follows from the project file and a catalog alone, so the
// packer, `why` and `report` cannot disagree:
//
//   group   each entry has one: the last whose patterns match it, or else the default group
//   reach   from the roots along all edges, checking that none leads into a dropped group
//   store   each distinct payload goes into one bundle                          bundling.h
//
// docs/packing.md says what a user may rely on.

#pragma once

#include "cook/project/project.h"

#include <galley_internal/formats/catalog_view.h>

namespace galley {

/// In place of the index of an entry or a payload, where a plan has none.
inline constexpr std::uint32_t unplanned = 0xFFFFFFFF;

/// What becomes of an entry.
enum class Fate : std::uint8_t {
    ships,
    unreached,  ///< no root leads to it
    held_back,  ///< its group has `ship = false`
    excluded,   ///< its group's `exclude_from` names the variant
    for_tools,  ///< a fragment that only the cook reads, and that no asset refers to
    in_base,    ///< the pack that this one is mounted over has it
    uncompiled, ///< the stand-in for a shader with `shader.compile = false`
};

/// How an entry is reached.
enum class Reach : std::uint8_t {
    none,
    everything, ///< the project has no roots
    root,
    reference, ///< an edge of `PlannedEntry::from` leads to it
    part,      ///< it is a fragment of that entry's source, or that entry is an alias of it
};

struct PlannedEntry {
    std::uint32_t group = 0;
    Fate fate = Fate::unreached;
    Reach reach = Reach::none;
    EdgeKind edge = EdgeKind::hard;    ///< of a reference
    std::uint32_t from = unplanned;    ///< the next entry on a shortest way to a root
    std::uint32_t payload = unplanned; ///< if it ships
};

/// Bytes that are stored once, however many entries have them.
struct PlannedPayload {
    Digest hash;
    std::uint64_t size = 0;
    std::uint32_t entry = 0; ///< the one whose group stores it
    std::uint32_t users = 1; ///< the entries that ship and have it
    std::uint32_t bundle = 0;
};

struct PlannedBundle {
    std::string key; ///< tells it from the others, and stays when its payloads change
    std::uint32_t group = 0;
    bool is_shared = false; ///< whether it has what several remote bundles would have had
    std::vector<std::uint32_t> payloads = {}; ///< in the order of their entries
};

/// Something wrong with a pack.
struct PackProblem {
    Diagnostic diagnostic;

    /// If it is about an edge: the entry that has it, and where it leads. A catalog does not know
    /// the line of a reference, so the diagnostic has none.
    std::uint32_t from = unplanned;
    std::string to = {};
};

struct PlanOptions {
    BuildVariant variant = BuildVariant::client;

    /// For a DLC or a mod: the catalog of the pack that it is mounted over.
    const CatalogView* base = nullptr;

    /// The name of a group whose assets are the roots, even if it has `ship = false`; or empty.
    std::string_view group = {};
};

struct PackPlan {
    std::vector<Group> groups;         ///< the project's, then the default one, which has no budget
    std::vector<PlannedEntry> entries; ///< one for each of the catalog's
    std::vector<PlannedPayload> payloads;
    std::vector<PlannedBundle> bundles; ///< by group
    std::vector<PackProblem> problems;

    /// If so, the pack must not be written.
    [[nodiscard]] bool has_errors() const;

    /// A shortest way from a root to `entry`, both included. Empty if it is not reached.
    [[nodiscard]] std::vector<std::uint32_t> chain_to(std::uint32_t entry) const;

    /// The edges that `entry` has in the pack: all but the client-only ones that a server does
    /// without. `catalog` is the one that was planned.
    [[nodiscard]] std::vector<CatalogEdge> edges_of(const CatalogView& catalog,
                                                    std::size_t entry) const;
};

/// The error suggests a near name.
[[nodiscard]] Result<void> check_group_name(const Project& project, std::string_view name);

/// Reads no file. `catalog` may be a cooked tree's or a pack's. It fails only if `options` name no
/// group of the project.
[[nodiscard]] Result<PackPlan> plan_pack(const Project& project, const CatalogView& catalog,
                                         const PlanOptions& options = {});

/// Why an entry does not ship, for a person: "no root reaches it".
[[nodiscard]] std::string reason_left_out(const PackPlan& plan, const PlannedEntry& entry);

/// The enumerator's own name.
[[nodiscard]] std::string_view name_of(Fate fate);
[[nodiscard]] std::string_view name_of(Reach reach);

} // namespace galley
