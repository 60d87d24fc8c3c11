#include "cook/project/resolver.h"

#include "cook/extensions/extensions.h"
#include "cook/extensions/plugin_folder.h"
#include "cook/interface/notes.h"
#include "cook/project/source_size.h"
#include "cook/project/values.h"
#include "documents/toml.h"
#include "documents/unicode.h"
#include "os/path.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <algorithm>

namespace galley {
namespace {

Result<Rule> read_sidecar(const SourceFile& sidecar, const Project& project) {
    if (sidecar.stamp.size > project.limits.source_size)
        return source_too_large("this file", project.limits);
    GALLEY_LET(const Buffer text, read_file(sidecar.path()));
    GALLEY_LET(const DataNode table, read_toml(text, {project.limits.sources.document_nesting}));
    return read_rule(table, *project.toolset, sidecar.shown(), false);
}

/// An importer of Aseprite's files, say, takes what would be skipped as an authoring file.
Skip skip_in(const Project& project, std::string_view name, std::string_view extension) {
    const Skip skip = skip_for_file(name, extension);
    if (!project.extensions || !yields_to_claim(skip) || skip_for_file("", extension) != skip)
        return skip;
    const auto claims = [&](const Handler& handler) {
        return std::ranges::count(handler.extensions, extension) != 0 &&
               project.extensions->add_on_of(handler) != nullptr;
    };
    return std::ranges::any_of(project.toolset->handlers, claims) ? Skip::none : skip;
}

/// A rule should outlast a stand-in, and a processor is most often called as its plugin is.
std::string_view name_for_rule(const Handler& handler, const Extensions& extensions) {
    return extensions.stands_in(handler) ? extensions.add_on_of(handler)->name : handler.name;
}

/// What is wrong if several processors claim the extension of `file`, which no rule gives to one.
std::optional<Diagnostic> rivalry_over(const SourceFile& file, const Extensions& extensions) {
    const std::string extension = ascii_lower(extension_of(file.uri));
    const std::vector<const Handler*> rivals = extensions.rivals_for(extension);
    if (rivals.empty()) return std::nullopt;
    Diagnostic problem = {.file = file.shown(),
                          .message = concat("several processors claim .", extension, " files")};
    for (const Handler* rival : rivals) {
        const AddOn* add_on = extensions.add_on_of(*rival);
        const std::string owner = add_on != nullptr ? "of " + add_on->title() : "Galley's own";
        problem.notes.push_back(concat('\'', name_for_rule(*rival, extensions), "' is ", owner));
    }
    problem.help = concat("choose one in ", project_file_name, ":\n[[rule]]\nmatch = ",
                          quote_toml(concat(file.uri.substr(0, file.uri.find(':')), ":/**/*.",
                                            extension_of(file.uri))),
                          "\nprocessor = ", quote_toml(name_for_rule(*rivals.back(), extensions)));
    return problem;
}

/// Why `source` has no recipe. Each rule was checked when it was read, but one may give a setting
/// under its former name, and another under the present one.
Diagnostic clash_in(const Source& source, const Handler& handler, RecipeBook& recipes) {
    const DataNode& sections = source.settings->sections;
    const Result<const Recipe*> refused =
        recipes.recipe(handler, sections, guessed_role(sections, handler, source.file->name()));
    Diagnostic problem =
        with_notes(concat("its settings do not go together: ", refused.error().message));
    problem.file = source.file->shown();
    problem.help = "write them alike in its sidecar, and in all rules that match it";
    return problem;
}

} // namespace

Settings settings_before_rules(const Project& project, const Flavor& flavor) {
    Settings settings;
    if (flavor.variant == BuildVariant::server)
        settings.sections = project.toolset->server_settings;
    return settings;
}

std::string address_for(std::string_view uri, const Settings& settings, const Handler* handler) {
    if (settings.address) return settings.address->text();
    const bool by_default = handler == nullptr || handler->keeps_extension;
    return default_address(uri, settings.keep_extension.value_or(by_default));
}

std::uint64_t hash_of_address(std::string_view address) {
    return checksum(bytes_of(fold_case(address)));
}

Source Plan::Resolver::resolve(const SourceFile& file) {
    Source source = {.file = &file, .settings = &settings_by_rules(file)};
    const std::string extension = ascii_lower(extension_of(file.uri));
    source.skip = skip_in(project_, file.name(), extension);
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
    if (source.problem == nullptr && project_.extensions && source.settings->processor == nullptr) {
        if (std::optional<Diagnostic> rivalry = rivalry_over(file, *project_.extensions))
            source.problem = keep(plan_.problems_, *std::move(rivalry));
    }
    if (source.problem != nullptr) return source;
    source.recipe = recipe_for(source, *handler);
    if (source.recipe == nullptr)
        source.problem = keep(plan_.problems_, clash_in(source, *handler, plan_.recipes_));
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
        Settings settings = settings_before_rules(project_, plan_.flavor_);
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

/// Null if the settings clash.
const Recipe* Plan::Resolver::recipe_for(const Source& source, const Handler& handler) {
    const DataNode& sections = source.settings->sections;
    const std::string_view role = guessed_role(sections, handler, source.file->name());
    const Recipe*& known = recipes_[{source.settings, &handler, role}];
    if (known != nullptr) return known;
    if (const Result<const Recipe*> made = plan_.recipes_.recipe(handler, sections, role))
        known = *made;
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
        problem.message = source_too_large("this file", project_.limits).message;
    } else {
        return nullptr;
    }
    problem.file = file.shown();
    return keep(plan_.problems_, std::move(problem));
}

} // namespace galley
