#pragma once

#include "pack/bundle_maker.h"
#include "pack/pack_plan.h"

#include <galley_internal/formats/catalog_view.h>

namespace galley {

/// What became of a plan.
struct PackOutcome {
    /// The budgets that are exceeded. If there is one, the folder is as it was.
    std::vector<Diagnostic> errors;

    std::vector<std::uint64_t> group_sizes; ///< the bytes of the bundles of each group of the plan
    std::uint64_t catalog_size = 0;
    std::size_t written = 0;      ///< bundles that the folder did not have
    std::size_t removed = 0;      ///< bundles that it no longer needs
    std::uint64_t compressed = 0; ///< bytes that had to be read from the cooked tree
};

/// A cooked tree, and what of it to pack.
struct PackOrder {
    const Project& project;
    const std::string& cooked_folder;
    const CatalogView& catalog; ///< of that tree
    const PackPlan& plan;       ///< of that catalog, without errors
};

/// Makes `folder`, an absolute path, hold the pack. Its bytes do not depend on what was there, but
/// the time does. After an error, or if the process dies, the old pack or the new is whole. The
/// project's lock must be held.
[[nodiscard]] Result<PackOutcome> write_pack(const PackOrder& order, const std::string& folder,
                                             JobSystem& jobs, OnProgress on_progress);

/// The plan's problems, each with the place of its reference if the cook of `flavor` recorded one.
[[nodiscard]] std::vector<Diagnostic> placed_problems(const PackOrder& order, const Flavor& flavor);

} // namespace galley
