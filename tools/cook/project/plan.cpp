#include "cook/project/plan.h"

#include "cook/project/collision.h"
#include "cook/project/values.h"
#include "documents/toml.h"
#include "documents/unicode.h"
#include "os/path.h"

#include <galley/core/file.h>
#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <algorithm>
#include <unordered_map>

namespace galley {
namespace {

std::string address_for(std::string_view uri, const Settings& settings, const Handler* handler) {
    if (settings.address) return settings.address->text();
    const bool by_default = handler == nullptr || handler->keeps_extension;
    return default_address(uri, settings.keep_extension.value_or(by_default));
}

std::uint64_t hash_of_address(std::string_view address) {
    return checksum(bytes_of(fold_case(address)));
}

Result<Rule> read_sidecar(const SourceFile& sidecar, const Project& project) {
    GALLEY_LET(const Buffer text, read_file(sidecar.path()));
    GALLEY_LET(const DataNode table, read_toml(text, {project.limits.sources.document_nesting}));
    return read_rule(table, *project.toolset, sidecar.shown(), false);
}

bool is_sidecar(const SourceFile& file) {
    return file.uri.ends_with(sidecar_suffix) && !file.name().starts_with('.');
}

/// The rules' patterns. Those that name one file are looked up and not tried, since `init` may
/// write thousands of them.
struct Patterns {
    struct Entry {
        std::size_t rule;
        const Glob* glob;
    };

    explicit Patterns(const Project& project) {
        for (std::size_t rule = 0; rule < project.rules.size(); ++rule) {
            for (const Glob& glob : project.rules[rule].match) {
                if (glob.has_wildcards()) {
                    wild.push_back({rule, &glob});
                } else {
                    rules_by_uri.emplace(glob.text(), rule);
                }
            }
        }
    }

    std::vector<Entry> wild;
    std::unordered_multimap<std::string_view, std::size_t> rules_by_uri;
};

} // namespace

/// Works out a run of neighbouring files. Nearly all of them get what the one before got, so it
/// remembers its answers and seldom needs the plan's lock.
class Plan::Resolver {
public:
    Resolver(Plan& plan, const Patterns& patterns)
        : plan_(plan), project_(*plan.project_), all_patterns_(patterns) {}

    Source resolve(const SourceFile& file);

private:
    const Settings& settings_by_rules(const SourceFile& file);
    const SourceFile* sidecar_of(const SourceFile& file) const;
    void warn_of_unknown_targets(const Rule& rule, const SourceFile& sidecar);
    const Recipe* recipe_for(const Source& source, const Handler& handler);
    const Diagnostic* check(const Source& source);

    template <class T>
    const T* keep(std::deque<T>& store, T value) {
        const std::scoped_lock lock(plan_.mutex_);
        return &store.emplace_back(std::move(value));
    }

    Plan& plan_;
    const Project& project_;
    const Patterns& all_patterns_;
    const std::vector<std::string_view> targets_ = project_.targets();
    const SourceFolder* folder_ = nullptr;
    std::vector<Patterns::Entry> patterns_; ///< the wild ones that may match in `folder_`
    std::vector<std::size_t> matched_;
    std::map<std::vector<std::size_t>, const Settings*> by_rules_;
    std::map<std::tuple<const Settings*, const Handler*, std::string_view>, const Recipe*> recipes_;
};

Source Plan::Resolver::resolve(const SourceFile& file) {
    Source source = {.file = &file, .settings = &settings_by_rules(file)};
    const std::string extension = ascii_lower(extension_of(file.uri));
    source.skip = skip_for_file(file.name(), extension);
    if (source.skip == Skip::galley_own) return source;

    if (const SourceFile* sidecar = sidecar_of(file)) {
        if (const Result<Rule> rule = read_sidecar(*sidecar, project_)) {
            warn_of_unknown_targets(*rule, *sidecar);
            Settings settings = *source.settings;
            rule->apply_to(settings, plan_.flavor_);
            source.settings = keep(plan_.settings_, std::move(settings));
        } else {
            source.problem = keep(plan_.problems_, to_diagnostic(rule.error(), sidecar->shown()));
        }
    }

    const Handler* handler = source.settings->processor;
    if (file.folder->skip != Skip::none) source.skip = file.folder->skip;
    if (handler != nullptr) source.skip = Skip::none;
    if (source.settings->ignore.value_or(false)) source.skip = Skip::rule;
    if (source.problem != nullptr) source.skip = Skip::none; // who knows what the sidecar meant
    if (source.is_asset() && handler == nullptr) handler = plan_.usual_handler(file);
    if (source.is_asset() && handler == nullptr && source.problem == nullptr)
        source.skip = Skip::unclaimed;
    if (!source.is_asset()) return source;

    source.address = address_for(file.uri, *source.settings, handler);
    if (source.problem == nullptr) source.problem = check(source);
    if (source.problem == nullptr) source.recipe = recipe_for(source, *handler);
    return source;
}

const Settings& Plan::Resolver::settings_by_rules(const SourceFile& file) {
    if (file.folder != folder_) {
        folder_ = file.folder;
        patterns_.clear();
        for (const Patterns::Entry& pattern : all_patterns_.wild) {
            if (pattern.glob->may_match_in(folder_->uri)) patterns_.push_back(pattern);
        }
    }
    matched_.clear();
    for (const auto [rule, glob] : patterns_) {
        if (!matched_.empty() && matched_.back() == rule) continue;
        if (glob->matches(file.uri)) matched_.push_back(rule);
    }
    for (auto [exact, end] = all_patterns_.rules_by_uri.equal_range(file.uri); exact != end;
         ++exact) {
        matched_.insert(std::ranges::upper_bound(matched_, exact->second), exact->second);
    }

    const Settings*& known = by_rules_[matched_];
    if (known == nullptr) {
        Settings settings;
        if (plan_.flavor_.variant == BuildVariant::server)
            settings.sections = project_.toolset->server_settings;
        for (const std::size_t rule : matched_)
            project_.rules[rule].apply_to(settings, plan_.flavor_);
        known = keep(plan_.settings_, std::move(settings));
    }
    return *known;
}

const SourceFile* Plan::Resolver::sidecar_of(const SourceFile& file) const {
    // A sidecar's name starts with its file's, so it is among the files that follow directly.
    const SourceFile* const end = folder_->files.data() + folder_->files.size();
    for (const SourceFile* next = &file + 1; next != end && next->uri.starts_with(file.uri);
         ++next) {
        if (std::string_view(next->uri).substr(file.uri.size()) == sidecar_suffix) return next;
    }
    return nullptr;
}

void Plan::Resolver::warn_of_unknown_targets(const Rule& rule, const SourceFile& sidecar) {
    for (const Rule::ForTarget& target : rule.targets) {
        if (std::ranges::find(targets_, target.name) != targets_.end()) continue;
        const Error error = unknown_word("target", target.name, targets_, target.position);
        Diagnostic warning = to_diagnostic(error, sidecar.shown());
        warning.severity = Severity::warning;
        warning.help = concat("a target exists once a rule in ", project_file_name, " names it");
        const std::scoped_lock lock(plan_.mutex_);
        plan_.diagnostics_.push_back(std::move(warning));
    }
}

const Recipe* Plan::Resolver::recipe_for(const Source& source, const Handler& handler) {
    const DataNode& sections = source.settings->sections;
    const bool guess = handler.guess_role != nullptr && role_set_in(sections, handler).empty();
    const std::string_view role = guess ? handler.guess_role(source.file->name()) : "";
    const Recipe*& known = recipes_[{source.settings, &handler, role}];
    if (known == nullptr)
        known = *plan_.recipes_.recipe(handler, sections, role); // checked when read
    return known;
}

const Diagnostic* Plan::Resolver::check(const Source& source) {
    const SourceFile& file = *source.file;
    Diagnostic problem;
    if (!is_utf8(file.uri)) {
        problem.message = "this path is not UTF-8, so the file can have no address";
        problem.help = "rename it";
    } else if (source.address.ends_with("/.") || source.address.ends_with("/..")) {
        problem.message = "without its extension, this name is only dots";
        problem.help = "rename it, or set keep_extension = true";
    } else if (file.stamp.size > project_.limits.source_size) {
        problem.message =
            concat("this file has ", size_text(file.stamp.size), ", and limits.source_size is ",
                   size_text(project_.limits.source_size));
    } else {
        return nullptr;
    }
    problem.file = file.shown();
    return keep(plan_.problems_, std::move(problem));
}

Plan::Plan(const Project& project, Flavor flavor, JobSystem& jobs, Memory memory)
    : project_(&project), flavor_(std::move(flavor)), tree_(project, jobs),
      claims_(project, tree_, memory), recipes_(flavor_.target),
      diagnostics_(tree_.diagnostics().begin(), tree_.diagnostics().end()) {
    resolve_sources(jobs);
}

Plan::Plan(const Project& project, Flavor flavor, SourceFolders folders, JobSystem& jobs)
    : project_(&project), flavor_(std::move(flavor)), tree_(std::move(folders)),
      claims_(project, tree_, Memory::trusted), recipes_(flavor_.target) {
    resolve_sources(jobs);
}

void Plan::resolve_sources(JobSystem& jobs) {
    sources_.resize(tree_.files().size());
    std::vector<std::uint64_t> address_hashes(sources_.size());
    const Patterns patterns(*project_);
    const std::size_t from_walk = diagnostics_.size();
    jobs.parallel_for(sources_.size(), 4096, [&](std::size_t begin, std::size_t end) {
        Resolver resolver(*this, patterns);
        for (std::size_t i = begin; i < end; ++i) {
            const Source& source = sources_[i] = resolver.resolve(*tree_.files()[i]);
            if (source.is_asset()) address_hashes[i] = hash_of_address(source.address);
        }
    });
    std::ranges::stable_sort(std::span(diagnostics_).subspan(from_walk), {}, &Diagnostic::file);
    find_collisions(address_hashes);

    for (const Source& source : sources_) {
        if (source.skip != Skip::galley_own || !is_sidecar(*source.file)) continue;
        const std::string_view uri = source.file->uri;
        const std::string_view owner = uri.substr(0, uri.size() - sidecar_suffix.size());
        if (source.file->folder->find(owner) != nullptr) continue;
        diagnostics_.push_back(
            {.severity = Severity::warning,
             .file = source.file->shown(),
             .message = concat("this sidecar does nothing: there is no file ", name_of_file(owner),
                               " beside it"),
             .help = "a sidecar has its file's whole name, extension included, and moves with it"});
    }
}

void Plan::find_collisions(std::span<const std::uint64_t> address_hashes) {
    std::vector<std::uint32_t>& table = by_address_;
    table.resize(std::bit_ceil(sources_.size() * 2 + 1));
    const std::size_t mask = table.size() - 1;
    std::map<std::size_t, std::vector<const Source*>> by_first;
    for (std::size_t i = 0; i < sources_.size(); ++i) {
        if (!sources_[i].is_asset()) continue;
        const auto has_same_address = [&](std::size_t other) {
            return address_hashes[other] == address_hashes[i] &&
                   fold_case(sources_[other].address) == fold_case(sources_[i].address);
        };
        std::size_t slot = address_hashes[i] & mask;
        while (table[slot] != 0 && !has_same_address(table[slot] - 1)) slot = (slot + 1) & mask;
        if (table[slot] == 0) {
            table[slot] = static_cast<std::uint32_t>(i + 1);
        } else {
            const std::size_t first = table[slot] - 1;
            by_first.try_emplace(first, 1, &sources_[first]).first->second.push_back(&sources_[i]);
        }
    }

    for (auto& [first, rivals] : by_first) {
        const std::vector<const Source*> ranked = by_claim(rivals);
        for (const Source* rival : rivals) {
            Source& source = sources_[rival->file->index];
            if (source.problem != nullptr) continue;
            source.problem = &problems_.emplace_back(describe_collision(source, ranked));
        }
        collisions_.push_back(std::move(rivals));
    }
}

const Source* Plan::asset_at(std::string_view uri) const {
    const SourceFile* file = tree_.find(uri);
    if (file == nullptr || file->index == SourceFile::unlisted) return nullptr;
    return sources_[file->index].is_asset() ? &sources_[file->index] : nullptr;
}

Skip Plan::skip_of(const SourceFile& file) const {
    return file.index == SourceFile::unlisted ? file.folder->skip : sources_[file.index].skip;
}

const Source* Plan::asset_with_address(std::string_view address) const {
    const std::size_t mask = by_address_.size() - 1;
    for (std::size_t slot = hash_of_address(address) & mask; by_address_[slot] != 0;
         slot = (slot + 1) & mask) {
        const Source& first = sources_[by_address_[slot] - 1];
        if (first.address == address) return &first;
        if (first.problem == nullptr) continue;
        const auto rivals = std::ranges::lower_bound(
            collisions_, &first, {}, [](const std::vector<const Source*>& set) { return set[0]; });
        if (rivals == collisions_.end()) continue;
        const auto rival = std::ranges::find(*rivals, address, &Source::address);
        if (rival != rivals->end()) return *rival;
    }
    return nullptr;
}

std::string Plan::address_of(std::string_view uri) const {
    if (const Source* source = asset_at(uri)) return source->address;
    Settings settings;
    for (const Rule& rule : project_->rules) {
        if (std::ranges::any_of(rule.match, [&](const Glob& glob) { return glob.matches(uri); })) {
            rule.apply_to(settings, flavor_);
        }
    }
    const Handler* handler = settings.processor;
    if (handler == nullptr)
        handler = project_->toolset->handler_for(ascii_lower(extension_of(uri)));
    return address_for(uri, settings, handler);
}

const Handler* Plan::usual_handler(const SourceFile& file) const {
    const Toolset& toolset = *project_->toolset;
    const std::string extension = ascii_lower(extension_of(file.uri));
    const Handler* claimant =
        toolset.is_shared(extension) ? claims_.claimant_of(file, extension) : nullptr;
    return claimant != nullptr ? claimant : toolset.handler_for(extension);
}

const DataNode& Plan::settings_for(const Source& source, const Handler& handler) const {
    if (source.recipe != nullptr && source.recipe->handler == &handler)
        return source.recipe->settings;
    return (*recipes_.recipe(handler, source.settings->sections, {}))->settings;
}

Result<const Recipe*> Plan::recipe_in_role(const Source& source, std::string_view role) const {
    if (role.empty() || role == "auto") {
        return Error{ErrorCode::invalid,
                     concat("a reference cannot ask for the role '", role, '\'')};
    }
    return recipes_.recipe(*source.recipe->handler, source.settings->sections, role);
}

std::string default_address(std::string_view uri, bool keep_extension) {
    if (const std::string_view extension = extension_of(uri);
        !keep_extension && !extension.empty()) {
        uri.remove_suffix(extension.size() + 1);
    }
    const std::size_t colon = uri.find(':');
    const char initial =
        uri[0] >= 'a' && uri[0] <= 'z' ? static_cast<char>(uri[0] - 'a' + 'A') : uri[0];
    std::string address =
        concat(AssetUri::scheme, initial, uri.substr(1, colon - 1), uri.substr(colon + 1));
    for (std::size_t at = address.find('#'); at != address.npos; at = address.find('#', at)) {
        address.replace(at, 1, "%23"); // a '#' would start a fragment
    }
    return address;
}

} // namespace galley
