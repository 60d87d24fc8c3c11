#pragma once

#include "cook/cook_state.h"

namespace galley {

/// The catalog's content, made from the receipts of a cook whose actions are all done.
struct LinkedAssets {
    Buffer catalog;       ///< its payload
    bool is_clean = true; ///< whether no reference gave cause for a diagnostic, shown or not
};

/// Checks every reference and reports the broken ones, except those of assets that were left
/// alone. An edge stays in the catalog even if its target is missing.
[[nodiscard]] Result<LinkedAssets> link_assets(CookState& cook, std::span<Action* const> actions);

/// Some of a cook's actions, to be linked by themselves.
struct Part {
    std::span<Action* const> actions; ///< all of them done

    /// The addresses of roles to list as aliases, if they are. Nothing for those that the actions
    /// refer to.
    std::optional<std::span<const std::string_view>> aliases = {};

    bool is_checked = true; ///< whether broken references are reported
};

/// A catalog file of the part's entries, which are as `link_assets` would make them.
[[nodiscard]] Result<Buffer> link_part(CookState& cook, const Part& part);

/// The address that the reference `input` of `action` adds to the catalog, unless its target has
/// that already. Empty if it names no role of an asset.
[[nodiscard]] std::string alias_for(CookState& cook, Action& action, const Input& input);

} // namespace galley
