#include "cook/linked_assets.h"

#include "cook/conclusion.h"
#include "cook/extensions/extensions.h"
#include "cook/extensions/plugin_folder.h"
#include "cook/inquiry.h"
#include "cook/type_suggestions.h"

#include <galley/core/text.h>
#include <galley/formats/catalog.h>
#include <galley/jobs/job_system.h>
#include <galley_internal/data/nearest.h>
#include <galley_internal/formats/catalog_writer.h>

#include <algorithm>
#include <set>

namespace galley {
namespace {

/// A reference, as its action recorded it.
struct Link {
    Input reference; ///< its answer is the target's address
    Edge edge;
};

struct Entry {
    std::string address;
    std::string alias_of; ///< the address that names its file, unless that is its own
    Action* action = nullptr;
    AssetType type;
    Digest hash;
    std::uint64_t size = 0;
    std::vector<Link> links;
    std::vector<const Source*> depends;
};

/// By address.
std::vector<Entry> entries_in(Action& action, Receipt& receipt) {
    std::vector<Entry> entries;
    if (!decode_record(action.receipt, receipt)) return entries;
    for (const Output& output : receipt.derivation.outputs) {
        entries.push_back({receipt.address_of(output),
                           output.alias_of ? receipt.stored_as(output) : "", &action,
                           output.header.type, output.header.hash, output.size});
        for (const Edge& edge : output.edges)
            entries.back().links.push_back({receipt.derivation.inputs[edge.input], edge});
    }
    std::ranges::sort(entries, {}, &Entry::address);
    return entries;
}

/// An action in another role that refers to itself means its own outputs.
bool is_own_output(const Action& action, const Input& reference) {
    return reference.subject.empty() && action.is_in_other_role();
}

/// Empty for the default output.
std::string_view fragment_of(const Entry& entry) {
    const std::size_t start = std::min(entry.address.size(), entry.action->address.size() + 1);
    return std::string_view(entry.address).substr(start);
}

std::string mismatch(std::string_view name, TypeCode type, TypeCode needed) {
    return concat(name, " has the type ", type.text(), ", where ", needed.text(), " is needed");
}

bool names_one(const Dependency& dependency) {
    const Result<Glob> glob = Glob::parse(dependency.pattern);
    return glob && !glob->has_wildcards();
}

/// One line of the catalog: an entry under its own address, or under an alias.
struct Line {
    std::string_view address;
    const Entry* entry = nullptr;
};

/// What each pattern of `depends` matches from one folder. A rule gives many neighbours the same.
class Matches {
public:
    using Assets = Result<std::vector<const Source*>>;

    const Assets& of(const Plan& plan, const Source& source, const Dependency& dependency) {
        if (std::exchange(folder_, source.file->folder) != source.file->folder) known_.clear();
        auto known = known_.find(dependency.pattern);
        if (known == known_.end())
            known =
                known_.emplace(dependency.pattern, assets_matching(plan, source, dependency)).first;
        return known->second;
    }

private:
    const SourceFolder* folder_ = nullptr;
    std::map<std::string_view, Assets> known_;
};

/// Addresses, each with the type that is needed there.
using Targets = std::set<std::pair<std::string_view, TypeCode>>;

class Linker {
public:
    Linker(CookState& cook, const Part& part);

    [[nodiscard]] CatalogWriter link();
    [[nodiscard]] bool is_clean() const { return is_clean_; }

private:
    [[nodiscard]] std::span<const Entry> entries_of(Action& action) const;
    void add_alias(std::string_view alias);
    void check(const Entry& entry, const Link& link, std::optional<Targets>& inherited);
    [[nodiscard]] Targets targets_of_required(Action& action) const;
    void expand_depends(Entry& entry, Matches& matches);
    [[nodiscard]] Result<const Entry*> target_in(const Source& asset, std::string_view fragment,
                                                 TypeCode type = any_type);
    [[nodiscard]] std::vector<std::string_view> fragments_of(Action& action, TypeCode type) const;
    [[nodiscard]] std::string fragment_instead(Action& action, std::string_view fragment,
                                               TypeCode type) const;
    [[nodiscard]] Error wrong_type(const Entry& target, const Link& link, const Source& asker);
    [[nodiscard]] const AssetsByStem& assets_of_type(TypeCode type);
    void report(const Action& action, Diagnostic diagnostic, std::string_view missing = {});
    [[nodiscard]] CatalogWriter write_catalog() const;

    CookState& cook_;
    const Part& part_;
    std::span<Action* const> actions_;
    std::vector<std::vector<Entry>> entries_; ///< for each action, by address
    std::atomic<bool> is_clean_ = true;

    mutable std::mutex others_mutex_;
    mutable std::map<const Action*, std::vector<Entry>> others_; ///< of actions outside the part

    std::mutex mutex_;
    std::map<std::string, const Entry*> aliases_;
    std::map<std::string, AssetsByStem> by_type_; ///< only the types that were missed
};

Linker::Linker(CookState& cook, const Part& part)
    : cook_(cook), part_(part), actions_(part.actions), entries_(actions_.size()) {
    for (std::size_t i = 0; i < actions_.size(); ++i) actions_[i]->number = i;
}

CatalogWriter Linker::link() {
    constexpr std::size_t grain = 1024;
    cook_.jobs.parallel_for(actions_.size(), grain, [&](std::size_t begin, std::size_t end) {
        Receipt receipt;
        for (std::size_t i = begin; i < end; ++i) entries_[i] = entries_in(*actions_[i], receipt);
    });
    cook_.jobs.parallel_for(actions_.size(), grain, [&](std::size_t begin, std::size_t end) {
        Matches matches;
        for (std::vector<Entry>& entries : std::span(entries_).subspan(begin, end - begin)) {
            if (!entries.empty()) expand_depends(entries.front(), matches);
            if (!part_.is_checked) continue;
            std::optional<Targets> inherited;
            for (const Entry& entry : entries) {
                for (const Link& link : entry.links) check(entry, link, inherited);
            }
        }
    });
    if (part_.aliases) {
        aliases_.clear();
        for (const std::string_view alias : *part_.aliases) add_alias(alias);
    }
    return write_catalog();
}

std::span<const Entry> Linker::entries_of(Action& action) const {
    if (!action.is_done()) return {};
    if (action.number < actions_.size() && actions_[action.number] == &action)
        return entries_[action.number];
    const std::scoped_lock lock(others_mutex_);
    const auto [known, is_new] = others_.try_emplace(&action);
    if (Receipt receipt; is_new) known->second = entries_in(action, receipt);
    return known->second;
}

void Linker::add_alias(std::string_view alias) {
    const std::size_t mark = alias.find('#');
    const Source* asset = cook_.plan.asset_with_address(alias.substr(0, mark));
    if (asset == nullptr) return;
    const Result<const Entry*> target = target_in(*asset, alias.substr(mark + 1));
    if (target && alias != (*target)->address) aliases_.emplace(alias, *target);
}

/// What the assets that `action` requires refer to, of those that answer for their references.
Targets Linker::targets_of_required(Action& action) const {
    Receipt receipt;
    if (!decode_record(action.receipt, receipt)) return {};
    std::set<Action*> required;
    for (const Input& input : receipt.derivation.inputs) {
        if (input.question != Question::require) continue;
        const Source* asset = Inquiry(cook_, action).asset(input.subject);
        if (asset == nullptr) continue;
        const Result<Maker> maker = cook_.actions.maker_of(*asset, input.detail);
        if (maker && (action.left_alone || !maker->action->left_alone))
            required.insert(maker->action);
    }
    required.erase(&action);
    Targets targets;
    for (Action* other : required) {
        for (const Entry& entry : entries_of(*other)) {
            for (const Link& link : entry.links)
                targets.emplace(link.reference.answer, link.edge.type);
        }
    }
    return targets;
}

/// Whether a module that is yet to be built may make an asset of what `name` means.
bool may_await_processor(const CookState& cook, const std::string& name) {
    if (!cook.project.extensions || !cook.project.extensions->awaits_types()) return false;
    const SourceFile* file = is_address(name) ? nullptr : cook.plan.tree().find(name);
    return is_address(name) || (file != nullptr && yields_to_claim(cook.plan.skip_of(*file)));
}

/// A reference that an action has only copied from an asset that it requires is that one's mistake,
/// and is reported there alone. `inherited` is filled when it is first needed.
void Linker::check(const Entry& entry, const Link& link, std::optional<Targets>& inherited) {
    Action& action = *entry.action;
    const Input& reference = link.reference;
    const Action* to_blame = &action;
    const auto fail = [&](const Error& error, std::string_view uri = {}) {
        if (is_address(reference.subject)) {
            if (!inherited) inherited = targets_of_required(action);
            if (inherited->contains({reference.answer, link.edge.type})) return;
        }
        const std::size_t end = std::min(error.message.find('\n'), error.message.size());
        report(*to_blame,
               {.file = action.source->file->shown(),
                .position = link.edge.position,
                .message = error.message.substr(0, end),
                .help = error.message.substr(std::min(end + 1, error.message.size()))},
               uri);
    };
    const Inquiry inquiry(cook_, action);
    const Source* asset = inquiry.asset(reference.subject);
    if (asset == nullptr) {
        const Result<std::string> name = inquiry.full_name(reference.subject);
        if (!name) return fail(name.error());
        if (may_await_processor(cook_, *name)) return;
        return fail({ErrorCode::not_found, cook_.suggestions.no_asset_at(*name, *action.source)},
                    *name);
    }

    // The warning that its library is missing says all.
    const auto& extensions = cook_.project.extensions;
    if (extensions && asset->recipe != nullptr && extensions->stands_in(*asset->recipe->handler))
        return;
    if (action.left_alone)
        to_blame = &cook_.actions.of(*asset); // a partial cook may have broken it

    const bool is_own = is_own_output(action, reference);
    const Result<const Entry*> target = target_in(
        *asset,
        is_own ? concat(role_prefix, action.recipe->role, '/', reference.detail) : reference.detail,
        link.edge.type);
    if (!target) return fail(target.error());
    if (link.edge.type != any_type && link.edge.type != (*target)->type.code)
        fail(wrong_type(**target, link, *action.source));
    if (std::string alias = alias_for(cook_, action, reference); !alias.empty()) {
        const std::scoped_lock lock(mutex_);
        if (alias != (*target)->address) aliases_.emplace(std::move(alias), *target);
    }
}

Result<const Entry*> Linker::target_in(const Source& asset, std::string_view fragment,
                                       TypeCode type) {
    GALLEY_LET(const Maker maker, cook_.actions.maker_of(asset, fragment));
    Action& action = *maker.action;
    const std::span<const Entry> entries = entries_of(action);
    if (action.is_no_asset) {
        return Error{ErrorCode::not_found, concat(action.name(), " is not an asset: ",
                                                  action.recipe->handler->no_output_means)};
    }
    if (entries.empty())
        return Error{ErrorCode::invalid, concat("it needs ", action.name(), ", which failed")};

    const std::string address = fragment_address(action.address, maker.fragment);
    const auto entry = std::ranges::lower_bound(entries, address, {}, &Entry::address);
    if (entry != entries.end() && entry->address == address) return &*entry;

    if (maker.fragment.starts_with(role_prefix)) {
        return Error{ErrorCode::wrong_type,
                     concat("it needs ", action.name(), " in the role '",
                            maker.fragment.substr(role_prefix.size()), "', which the processor '",
                            action.recipe->handler->name, "' cannot give it")};
    }
    const std::string what = maker.fragment.empty()
                                 ? " has only named fragments"
                                 : concat(" has no fragment '", maker.fragment, '\'');
    return Error{ErrorCode::not_found,
                 concat(action.name(), what, fragment_instead(action, maker.fragment, type))};
}

std::vector<std::string_view> Linker::fragments_of(Action& action, TypeCode type) const {
    std::vector<std::string_view> fragments;
    for (const Entry& entry : entries_of(action)) {
        if (type == any_type || type == entry.type.code) fragments.push_back(fragment_of(entry));
    }
    return fragments;
}

/// The suggestion for a reference that wants `type`, to a `fragment` that `action` lacks.
std::string Linker::fragment_instead(Action& action, std::string_view fragment,
                                     TypeCode type) const {
    const std::vector<std::string_view> fitting = fragments_of(action, type);
    std::string instead = suggest_fragment(fragment, fitting, type != any_type || fragment.empty());
    if (nearest(fragment, fitting)) return instead;
    const std::optional<std::string_view> meant = nearest(fragment, fragments_of(action, any_type));
    if (!meant) return instead;

    // There are two mistakes, and mending the spelling alone would only show the other.
    const Entry& entry = *std::ranges::find(entries_of(action), *meant, fragment_of);
    return concat(suggest_fragment(fragment, {&*meant, 1}, false), '\n',
                  mismatch(concat("but '", *meant, '\''), entry.type.code, type), instead);
}

/// It suggests another output of the same source, or else another source, or else kinds of source.
Error Linker::wrong_type(const Entry& target, const Link& link, const Source& asker) {
    const TypeCode type = link.edge.type;
    std::string instead =
        suggest_fragment(link.reference.detail, fragments_of(*target.action, type), true);
    if (instead.empty()) {
        const Source* other = assets_of_type(type).like(*target.action->source, asker);
        instead = other == nullptr ? concat('\n', files_that_give(type, *cook_.project.toolset))
                                   : concat("; did you mean ",
                                            is_address(link.reference.subject) ? other->address
                                                                               : other->file->uri,
                                            '?');
    }
    return {ErrorCode::wrong_type, mismatch(target.address, target.type.code, type) + instead};
}

const AssetsByStem& Linker::assets_of_type(TypeCode type) {
    const std::string key(type.text());
    const std::scoped_lock lock(mutex_);
    if (const auto known = by_type_.find(key); known != by_type_.end()) return known->second;
    std::vector<const Source*> assets;
    Receipt receipt;
    for (const Action* action : cook_.actions.all()) {
        if (action->is_in_other_role() || !decode_record(action->receipt, receipt)) continue;
        const std::vector<Output>& outputs = receipt.derivation.outputs;
        const auto own = std::ranges::find(outputs, std::string_view(), &Output::fragment);
        if (own != outputs.end() && own->header.type.code == type) assets.push_back(action->source);
    }
    // As a new plan has them, since the first of several namesakes is suggested.
    std::ranges::stable_sort(assets, {}, [](const Source* asset) {
        return std::tuple<bool, std::string_view, std::string_view>(
            asset->is_builtin(), asset->file->folder->uri, asset->file->uri);
    });
    return by_type_.try_emplace(key, assets).first->second;
}

void Linker::expand_depends(Entry& entry, Matches& matches) {
    const Action& action = *entry.action;
    const Source& source = *action.source;
    if (!source.settings->depends) return;
    for (const Dependency& dependency : *source.settings->depends) {
        const auto at_pattern = [&](std::string message) {
            return Diagnostic{.file = dependency.file,
                              .position = dependency.position,
                              .message = std::move(message),
                              .notes = {concat("in 'depends' of ", source.file->uri)}};
        };
        const Matches::Assets& assets = matches.of(cook_.plan, source, dependency);
        if (!assets) {
            report(action, at_pattern(assets.error().message));
            continue;
        }
        for (const Source* asset : *assets) {
            if (asset == &source ||
                (cook_.actions.of(*asset).is_no_asset && !names_one(dependency)))
                continue;
            entry.depends.push_back(asset);
            if (const Result<const Entry*> target = target_in(*asset, ""); !target)
                report(action, at_pattern(target.error().message));
        }
        if (!assets->empty()) continue;

        const Result<std::string> uri = resolve_uri(source.file->uri, dependency.pattern);
        if (uri && names_one(dependency)) {
            if (may_await_processor(cook_, *uri)) continue;
            report(action, at_pattern(cook_.suggestions.no_asset_at(*uri, source)), *uri);
        } else {
            Diagnostic warning = at_pattern(concat('\'', dependency.pattern, "' matches no asset"));
            warning.severity = Severity::warning;
            report(action, std::move(warning));
        }
    }
}

void Linker::report(const Action& action, Diagnostic diagnostic, std::string_view missing) {
    is_clean_ = false;
    if (action.left_alone || !part_.is_checked) return;
    if (!missing.empty()) cook_.suggestions.suggest_move(missing, diagnostic);
    cook_.reporter.report(std::move(diagnostic), Origin::Step::link, action);
}

CatalogWriter Linker::write_catalog() const {
    std::vector<Line> lines;
    for (const std::vector<Entry>& entries : entries_) {
        for (const Entry& entry : entries) lines.push_back({entry.address, &entry});
    }
    for (const auto& [address, entry] : aliases_) lines.push_back({address, entry});
    std::ranges::stable_sort(lines, {}, &Line::address); // quicker on what is nearly sorted

    CatalogWriter writer(lines.size());
    std::vector<CatalogEdge> edges;
    std::string labels;
    const auto order = [](const CatalogEdge& e) { return std::tie(e.address, e.type, e.kind); };
    for (const auto& [address, entry] : lines) {
        edges.clear();
        for (const auto& [reference, edge] : entry->links)
            edges.push_back({reference.answer, edge.type, edge.kind});
        for (const Source* asset : entry->depends) edges.push_back({asset->address, any_type});
        std::ranges::sort(edges, {}, order);
        edges.erase(std::ranges::unique(edges).begin(), edges.end());

        const Source& source = *entry->action->source;
        labels.clear();
        if (source.settings->labels) {
            for (const std::string& label : *source.settings->labels)
                labels += concat(labels.empty() ? "" : "\n", label);
        }
        writer.add({address, entry->alias_of.empty() ? entry->address : entry->alias_of,
                    entry->type, entry->hash, entry->size, labels, source.file->uri},
                   edges);
    }
    return writer;
}

} // namespace

Result<LinkedAssets> link_assets(CookState& cook, std::span<Action* const> actions) {
    const Part all = {actions};
    Linker linker(cook, all);
    GALLEY_LET(Buffer catalog, linker.link().finish());
    return LinkedAssets{std::move(catalog), linker.is_clean()};
}

Result<Buffer> link_part(CookState& cook, const Part& part) {
    return Linker(cook, part).link().finish_file();
}

std::string alias_for(CookState& cook, Action& action, const Input& input) {
    if (!input.detail.starts_with(role_prefix) || is_own_output(action, input)) return {};
    const Source* asset = Inquiry(cook, action).asset(input.subject);
    return asset == nullptr ? "" : fragment_address(asset->address, input.detail);
}

} // namespace galley
