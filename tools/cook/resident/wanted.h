// Which assets go first, since a game waits for them.

#pragma once

#include "cook/resident/publisher.h"

namespace galley {

/// Those of `actions` whose assets are wanted, or needed by one that is, at any depth.
[[nodiscard]] std::vector<Action*> wanted_among(std::span<Action* const> actions,
                                                const Dependents& dependents, const Turn& turn);

/// Ends the actions of the assets at `addresses`, and of all that they need. Gives those that are
/// done, however long ago; none if the cook is aborted.
[[nodiscard]] std::vector<Action*> cook_with_needs(CookState& cook,
                                                   std::span<const std::string> addresses);

/// The addresses of the wanted assets, be they in the plan or only in the published catalog.
[[nodiscard]] Result<std::vector<std::string>>
wanted_addresses(const Plan& plan, const CatalogMirror& published, const Turn& turn);

} // namespace galley
