// What making a plan and revising one share. Not for use outside this folder.

#pragma once

#include "cook/project/plan.h"

#include <unordered_map>

namespace galley {

[[nodiscard]] Settings settings_before_rules(const Project& project, const Flavor& flavor);

/// The address of the source at `uri`. `handler` may be null.
[[nodiscard]] std::string address_for(std::string_view uri, const Settings& settings,
                                      const Handler* handler);

/// The same for addresses that differ only in letter case.
[[nodiscard]] std::uint64_t hash_of_address(std::string_view address);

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

/// It lasts from one revision to the next, since both parts take a look at every rule to make.
struct Plan::Reviser {
    explicit Reviser(Plan& plan) : patterns(*plan.project_), resolver(plan, patterns) {}

    Patterns patterns;
    Resolver resolver;
};

} // namespace galley
