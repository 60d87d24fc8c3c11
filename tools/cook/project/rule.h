#pragma once

#include "cook/project/flavor.h"
#include "cook/project/glob.h"
#include "cook/project/toolset.h"

namespace galley {

/// One pattern of a `depends` key, and where it was written.
struct Dependency {
    std::string pattern; ///< a URI, or relative to the source's folder
    std::string file;
    Position position;
};

/// What rules and a sidecar say about a file. What none of them says is empty.
struct Settings {
    const Handler* processor = nullptr;
    std::optional<bool> ignore;
    std::optional<bool> keep_extension;
    std::optional<AssetUri> address;
    std::optional<std::vector<std::string>> labels;
    std::optional<std::vector<Dependency>> depends;
    DataNode sections = DataNode::object(); ///< the processors' own keys, valid but not complete

    /// Lets what `later` says win, key by key.
    void apply(const Settings& later);
};

/// A `[[rule]]` of the project file, or a sidecar, which has no patterns.
struct Rule {
    struct ForTarget {
        std::string name;
        Position position;
        Settings settings;
    };

    std::vector<Glob> match;
    Position match_position;
    Settings settings;
    std::vector<ForTarget> targets;
    std::vector<std::pair<BuildVariant, Settings>> variants;

    /// Applies the rule's own keys to `resolved`, then those for the target, then the variant's.
    void apply_to(Settings& resolved, const Flavor& flavor) const;
};

/// Whether every rule may have `key`, whatever processors there are.
[[nodiscard]] bool is_general_key(std::string_view key);

/// The error, at `position`, suggests a near name.
[[nodiscard]] Result<BuildVariant> variant_named(std::string_view name, Position position);

/// Reads all of `table` but the key `match`, which only a rule of the project file may have. `file`
/// is the name that later diagnostics show.
[[nodiscard]] Result<Rule> read_rule(const DataNode& table, const Toolset& toolset,
                                     std::string_view file, bool allow_match);

} // namespace galley
