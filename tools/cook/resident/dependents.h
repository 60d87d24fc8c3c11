// Who must be looked at again when something changes: the receipts, turned inside out.
//
// It may name too many, since checking an action that is up to date does no harm. So topics are
// kept as checksums, and a look-up is filed under the name that it seeks and not under each place
// where it would find it.

#pragma once

#include "cook/cook_state.h"

#include <unordered_map>

namespace galley {

/// What an action's receipt depends on, and how that is named.
enum class Topic : std::uint8_t {
    content,   ///< a file that it has read or missed, by URI
    file_name, ///< the files that a look-up might find, by `sought_name`
    listing,   ///< which files there are below a folder, by its URI
    output,    ///< an asset that it requires, by URI or address
    reference, ///< an asset that it refers to, or that `depends` names; likewise
    pattern,   ///< the assets below a folder that `depends` may match, by its URI
    need,      ///< an action that is on demand, by its key
    tool,      ///< an external program, by its name
};

/// The last part of `path`, letter case aside; empty if it may lead to a file of any name.
[[nodiscard]] std::string sought_name(std::string_view path);

/// What one action asks of the rest of the project. Each list is sorted.
struct Demands {
    std::vector<std::uint64_t> topics;
    std::vector<std::string> needs;   ///< the keys of actions that are on demand
    std::vector<std::string> aliases; ///< see `alias_for`

    friend bool operator==(const Demands&, const Demands&) = default;
};

/// Those of each of `actions`, which are done.
[[nodiscard]] std::vector<Demands> demands_of(CookState& cook, std::span<Action* const> actions);

class Dependents {
public:
    using Visit = FunctionRef<void(Action&)>;

    /// Gives those that the action had before.
    Demands replace(Action& action, Demands demands);

    void for_each(Topic topic, std::string_view name, Visit visit) const;

    /// The same for each folder that holds `uri`, at any depth.
    void for_each_above(Topic topic, std::string_view uri, Visit visit) const;

    /// Those that refer to `source`, which is an asset, or may depend on it.
    void for_each_referrer(const Source& source, Visit visit) const;

    /// Those that require it.
    void for_each_requirer(const Source& source, Visit visit) const;

    /// Whether an asset of the project's own needs `action`, by way of actions that are done.
    [[nodiscard]] bool is_needed(const Action& action) const;

    /// Adds the aliases that anyone asks of the asset at `address`.
    void add_aliases(std::string_view address, std::vector<std::string_view>& aliases) const;

private:
    using Entry = std::pair<std::uint64_t, Action*>;

    std::set<Entry> by_topic_;
    std::unordered_map<const Action*, Demands> by_action_;    ///< but for those with none
    std::map<std::string, std::size_t, std::less<>> aliases_; ///< with how many ask for each
};

} // namespace galley
