#include "pack/pack_plan.h"

#include "cook/action.h"
#include "cook/interface/cook_only.h"
#include "cook/interface/shader_stand_in.h"
#include "cook/project/values.h"
#include "os/path.h"
#include "pack/bundling.h"

#include <galley/core/text.h>

#include <algorithm>
#include <set>

namespace galley {
namespace {

/// With its `#`; empty for the default fragment.
std::string_view fragment_of(std::string_view address) {
    return address.substr(std::min(address.find('#'), address.size()));
}

/// A source in another role exists only because something refers to it.
bool is_in_role(const CatalogEntry& entry) {
    const std::string_view fragment = fragment_of(entry.address);
    return !fragment.empty() && fragment.substr(1).starts_with(role_prefix);
}

/// Whether it is one of `cook_only_fragments`, of an asset or of one of its roles.
bool is_for_tools(const CatalogEntry& entry, const CatalogView& catalog) {
    if (entry.type.code != "RAW" || fragment_of(entry.address).empty()) return false;
    const std::size_t mark = is_in_role(entry) ? entry.address.rfind('/') : entry.address.find('#');
    return std::ranges::any_of(cook_only_fragments, [&](const CookOnlyFragment& fragment) {
        if (entry.address.substr(mark + 1) != fragment.name) return false;
        const std::optional<std::size_t> whole = catalog.find(entry.address.substr(0, mark));
        return whole && catalog.entry(*whole).type.code == fragment.of;
    });
}

bool is_dropped(Fate fate) {
    return fate == Fate::held_back || fate == Fate::excluded || fate == Fate::uncompiled;
}

/// A list of patterns, which remembers those that have matched.
class Patterns {
public:
    explicit Patterns(std::span<const Glob> globs) : globs_(globs), used_(globs.size()) {}

    /// Whether one matches the entry's source, or has a `#` and matches that with its fragment.
    bool match(const CatalogEntry& entry) {
        const std::string_view fragment = fragment_of(entry.address);
        bool any = false;
        for (std::size_t i = 0; i < globs_.size(); ++i) {
            if (any && used_[i]) continue;
            const Glob& glob = globs_[i];
            if (glob.matches(entry.source) ||
                (!fragment.empty() && glob.text().find('#') != std::string::npos &&
                 glob.matches(concat(entry.source, fragment)))) {
                any = used_[i] = true;
            }
        }
        return any;
    }

    /// A slip in a pattern would ship too much or too little, and nothing else would tell.
    void warn_of_unused(std::string_view whose, Position position, PackPlan& plan) const {
        for (std::size_t i = 0; i < globs_.size(); ++i) {
            if (used_[i]) continue;
            const std::string& text = globs_[i].text();
            plan.problems.push_back(
                {{Severity::warning,
                  std::string(project_file_name),
                  position,
                  concat('\'', text, "' of ", whose, " matches no asset"),
                  {},
                  globs_[i].has_wildcards()
                      ? ""
                      : concat("a file is named with its extension, a folder as ", text, "/**")}});
        }
    }

private:
    std::span<const Glob> globs_;
    std::vector<bool> used_;
};

class Planner {
public:
    Planner(const Project& project, const CatalogView& catalog, const PlanOptions& options)
        : project_(project), catalog_(catalog), options_(options) {
        entries_.reserve(catalog.size());
        for (std::size_t i = 0; i < catalog.size(); ++i) entries_.push_back(catalog.entry(i));
        plan_.groups = project.groups;
        plan_.groups.push_back({.name = std::string(default_group), .packing = project.packing});
        plan_.groups.back().packing.budget.reset();
        plan_.entries.resize(catalog.size());
    }

    PackPlan plan() && {
        assign_groups();
        find_roots();
        // It grows meanwhile.
        for (std::size_t next = 0; next < reached_.size();) follow(reached_[next++]);
        if (options_.base != nullptr) leave_to_base();
        assign_bundles(entries_, plan_);
        return std::move(plan_);
    }

private:
    void assign_groups();
    [[nodiscard]] Fate fate_before_reach(const CatalogEntry& entry, const Group& group) const;
    void find_roots();
    void reach(std::uint32_t entry, Reach how, std::uint32_t from = unplanned);
    void follow(std::uint32_t entry);
    void follow_edge(std::uint32_t from, const CatalogEdge& edge);
    void follow_parts(std::uint32_t entry);
    void leave_to_base();
    void refuse_dropped(std::uint32_t from, std::uint32_t to);
    void refuse_uncompiled(std::uint32_t from, std::uint32_t to);
    void warn_of_download(std::uint32_t from, std::uint32_t to);
    void report(std::uint32_t from, std::string_view to, Diagnostic diagnostic);

    [[nodiscard]] const Group& group_of(std::uint32_t entry) const {
        return plan_.groups[plan_.entries[entry].group];
    }
    [[nodiscard]] bool base_has(std::string_view address) const {
        return options_.base != nullptr && options_.base->find(address);
    }

    const Project& project_;
    const CatalogView& catalog_;
    const PlanOptions& options_;
    const Digest stand_in_ = sha256(shader_stand_in());
    std::vector<CatalogEntry> entries_;
    std::vector<std::uint32_t> reached_; ///< the nearest to a root first
    std::set<std::tuple<std::string_view, std::string_view, Severity>> reported_;
    PackPlan plan_;
};

void Planner::assign_groups() {
    std::vector<Patterns> patterns;
    patterns.reserve(project_.groups.size());
    for (const Group& group : project_.groups) patterns.emplace_back(group.match);
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        PlannedEntry& entry = plan_.entries[i];
        entry.group = static_cast<std::uint32_t>(patterns.size());
        for (std::uint32_t group = 0; group < patterns.size(); ++group) {
            if (patterns[group].match(entries_[i])) entry.group = group;
        }
        entry.fate = fate_before_reach(entries_[i], plan_.groups[entry.group]);
    }
    for (std::size_t i = 0; i < patterns.size(); ++i) {
        const Group& group = project_.groups[i];
        patterns[i].warn_of_unused(concat("the group '", group.name, '\''), group.position, plan_);
    }
}

Fate Planner::fate_before_reach(const CatalogEntry& entry, const Group& group) const {
    if (std::ranges::count(group.exclude_from, options_.variant) != 0) return Fate::excluded;
    if (!group.ship && group.name != options_.group) return Fate::held_back;
    if (entry.hash == stand_in_ && entry.type.code == "SHD") return Fate::uncompiled;
    return is_for_tools(entry, catalog_) ? Fate::for_tools : Fate::unreached;
}

void Planner::find_roots() {
    const bool takes_all = project_.roots.empty() && options_.group.empty();
    Patterns roots(project_.roots);
    for (std::uint32_t i = 0; i < entries_.size(); ++i) {
        const bool is_root =
            options_.group.empty() ? roots.match(entries_[i]) : group_of(i).name == options_.group;
        if (plan_.entries[i].fate != Fate::unreached) continue;
        if (takes_all) {
            reach(i, Reach::everything);
        } else if (is_root && !is_in_role(entries_[i])) {
            reach(i, Reach::root);
        }
    }
    if (options_.group.empty()) roots.warn_of_unused("'roots'", project_.roots_position, plan_);
    if (takes_all || !reached_.empty()) return;
    plan_.problems.push_back({{.file = std::string(project_file_name),
                               .position = project_.roots_position,
                               .message = "no root ships, so the pack would be empty"}});
}

/// Does nothing to what has been reached, or is dropped.
void Planner::reach(std::uint32_t entry, Reach how, std::uint32_t from) {
    PlannedEntry& planned = plan_.entries[entry];
    if (planned.fate != Fate::unreached && planned.fate != Fate::for_tools) return;
    planned.fate = Fate::ships;
    planned.reach = how;
    planned.from = from;
    reached_.push_back(entry);
}

void Planner::follow(std::uint32_t entry) {
    for (const CatalogEdge& edge : catalog_.edges(entry)) follow_edge(entry, edge);
    if (plan_.entries[entry].reach != Reach::everything) follow_parts(entry);
}

void Planner::follow_edge(std::uint32_t from, const CatalogEdge& edge) {
    const std::optional<std::size_t> found = catalog_.find(edge.address);
    if (!found) {
        if (base_has(edge.address)) return;
        return report(from, edge.address,
                      {.message = concat(entries_[from].address, " needs ", edge.address,
                                         ", which has not been cooked")});
    }
    const auto to = static_cast<std::uint32_t>(*found);
    PlannedEntry& target = plan_.entries[to];
    if (is_dropped(target.fate)) {
        if (base_has(edge.address)) {
            target.fate = Fate::in_base;
        } else if (edge.kind != EdgeKind::client_only || options_.variant != BuildVariant::server) {
            refuse_dropped(from, to);
        }
        return;
    }
    if (target.reach == Reach::none) target.edge = edge.kind;
    reach(to, Reach::reference, from);
    if (edge.kind != EdgeKind::soft && group_of(to).remote && !group_of(from).remote)
        warn_of_download(from, to);
}

/// A game that has a model asks for its collision by name, and no edge tells of that.
void Planner::follow_parts(std::uint32_t entry) {
    const CatalogEntry& whole = entries_[entry];
    if (whole.stored_as != whole.address) {
        if (const std::optional<std::size_t> original = catalog_.find(whole.stored_as))
            reach(static_cast<std::uint32_t>(*original), Reach::part, entry);
    }
    if (!fragment_of(whole.address).empty()) return;
    for (std::uint32_t i = entry + 1;
         i < entries_.size() && entries_[i].address.starts_with(whole.address); ++i) {
        const char next = entries_[i].address[whole.address.size()];
        if (static_cast<unsigned char>(next) > '#') break;
        if (next == '#' && !is_in_role(entries_[i]) && !is_for_tools(entries_[i], catalog_))
            reach(i, Reach::part, entry);
    }
}

void Planner::leave_to_base() {
    const CatalogView& base = *options_.base;
    for (const std::uint32_t entry : reached_) {
        const CatalogEntry& ours = entries_[entry];
        const std::optional<std::size_t> index = base.find(ours.address);
        if (!index) continue;
        const CatalogEntry theirs = base.entry(*index);
        if (theirs.hash == ours.hash && theirs.type == ours.type && theirs.labels == ours.labels &&
            base.edges(*index) == plan_.edges_of(catalog_, entry)) {
            plan_.entries[entry].fate = Fate::in_base;
        }
    }
    if (reached_.empty() ||
        std::ranges::count(plan_.entries, Fate::ships, &PlannedEntry::fate) != 0)
        return;
    plan_.problems.push_back(
        {{.severity = Severity::warning,
          .message = "the base has all of it, so this pack is empty",
          .help = options_.group.empty()
                      ? ""
                      : "keep a DLC's group out of the base with ship = false"}});
}

void Planner::refuse_dropped(std::uint32_t from, std::uint32_t to) {
    if (plan_.entries[to].fate == Fate::uncompiled) return refuse_uncompiled(from, to);
    const Group& group = group_of(to);
    const bool is_server = options_.variant == BuildVariant::server;
    report(from, entries_[to].address,
           {.message = concat(entries_[from].address, " needs ", entries_[to].address,
                              ", but its group '", group.name,
                              plan_.entries[to].fate == Fate::held_back
                                  ? "' does not ship"
                                  : concat("' is excluded from the ", name_of(options_.variant))),
            .notes = {concat("the group is at ", project_file_name, ':', group.position.line)},
            .help = concat("put ", entries_[to].source, " in a later group that ships, or ",
                           entries_[from].source, " in this one",
                           is_server ? "; or declare the reference client-only" : "")});
}

void Planner::refuse_uncompiled(std::uint32_t from, std::uint32_t to) {
    const bool is_server = options_.variant == BuildVariant::server;
    report(
        from, entries_[to].address,
        {.message = concat(entries_[from].address, " needs ", entries_[to].address,
                           ", but that shader is not compiled for the ", name_of(options_.variant)),
         .help = concat("set ", is_server ? "variant.server." : "", "shader.compile = true for ",
                        entries_[to].source,
                        is_server ? ", or declare the reference client-only" : "")});
}

void Planner::warn_of_download(std::uint32_t from, std::uint32_t to) {
    report(from, entries_[to].address,
           {.severity = Severity::warning,
            .message = concat(entries_[from].address, " is installed, but does not load until ",
                              entries_[to].address, " of the remote group '", group_of(to).name,
                              "' has been downloaded"),
            .help = "make both local or both remote, or declare the reference soft"});
}

/// Once for a pair of sources, however many of their fragments are at fault.
void Planner::report(std::uint32_t from, std::string_view to, Diagnostic diagnostic) {
    const std::string_view source = entries_[from].source;
    if (!reported_.emplace(source, to.substr(0, to.find('#')), diagnostic.severity).second) return;
    const std::optional<std::string> path = project_.path_of(source);
    diagnostic.file =
        path && !is_builtin(source) ? relative_path(project_.root, *path) : std::string(source);
    if (const std::vector<std::uint32_t> chain = plan_.chain_to(from); chain.size() > 1) {
        diagnostic.notes.push_back(
            concat("it ships because ", entries_[chain.front()].address, " leads to it"));
    }
    plan_.problems.push_back({std::move(diagnostic), from, std::string(to)});
}

} // namespace

bool PackPlan::has_errors() const {
    return std::ranges::any_of(problems, [](const PackProblem& problem) {
        return problem.diagnostic.severity == Severity::error;
    });
}

std::vector<std::uint32_t> PackPlan::chain_to(std::uint32_t entry) const {
    std::vector<std::uint32_t> chain;
    if (entries[entry].reach == Reach::none) return chain;
    for (; entry != unplanned; entry = entries[entry].from) chain.push_back(entry);
    std::ranges::reverse(chain);
    return chain;
}

std::vector<CatalogEdge> PackPlan::edges_of(const CatalogView& catalog, std::size_t entry) const {
    std::vector<CatalogEdge> edges = catalog.edges(entry);
    std::erase_if(edges, [&](const CatalogEdge& edge) {
        if (edge.kind != EdgeKind::client_only) return false;
        const std::optional<std::size_t> target = catalog.find(edge.address);
        return target && is_dropped(entries[*target].fate);
    });
    return edges;
}

Result<void> check_group_name(const Project& project, std::string_view name) {
    std::vector<std::string_view> names = {default_group};
    for (const Group& group : project.groups) names.emplace_back(group.name);
    if (std::ranges::count(names, name) == 0) return unknown_word("group", name, names, {});
    return {};
}

Result<PackPlan> plan_pack(const Project& project, const CatalogView& catalog,
                           const PlanOptions& options) {
    if (!options.group.empty()) GALLEY_TRY(check_group_name(project, options.group));
    return Planner(project, catalog, options).plan();
}

std::string reason_left_out(const PackPlan& plan, const PlannedEntry& entry) {
    const std::string& group = plan.groups[entry.group].name;
    switch (entry.fate) {
    case Fate::unreached: return "no root reaches it";
    case Fate::held_back: return concat("its group '", group, "' has ship = false");
    case Fate::excluded: return concat("its group '", group, "' is excluded from this variant");
    case Fate::for_tools: return "only the cook reads it";
    case Fate::in_base: return "the base pack has it";
    case Fate::uncompiled: return "it is a shader, and shader.compile is false";
    case Fate::ships: break;
    }
    return {};
}

std::string_view name_of(Fate fate) {
    constexpr std::string_view names[] = {"ships",     "unreached", "held_back", "excluded",
                                          "for_tools", "in_base",   "uncompiled"};
    return names[static_cast<std::size_t>(fate)];
}

std::string_view name_of(Reach reach) {
    constexpr std::string_view names[] = {"none", "everything", "root", "reference", "part"};
    return names[static_cast<std::size_t>(reach)];
}

} // namespace galley
