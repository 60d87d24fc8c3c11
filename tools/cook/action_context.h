#pragma once

#include "cook/inquiry.h"

namespace galley {

/// What one run of a processor has made.
struct Product {
    Derivation derivation; ///< without outputs if it failed
    std::vector<Buffer> payloads;
};

/// Runs the action's processor on `source`, and records all that it asks. The only error is
/// `pending`: a failure is among the product's diagnostics. What else it has asked for by then is
/// added to `needed`.
[[nodiscard]] Result<Product> run_processor(CookState& cook, Action& action, const Content& source,
                                            std::vector<Action*>& needed);

} // namespace galley
