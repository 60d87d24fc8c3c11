// Writes bundles. Blocks are made in batches, in parallel and regardless of which bundle they are
// for, while one job writes the batch before. So one huge payload and a thousand tiny bundles both
// keep all cores busy, and two batches are all that is ever in memory.

#pragma once

#include "cook/report.h"
#include "pack/bundle_file.h"
#include "pack/compressor.h"

#include <galley_internal/formats/bundle_table.h>

namespace galley {

/// A bundle that has been laid out.
struct BundleDraft {
    BundleRecord record; ///< its size and hash are known once there is a file
    const Compressor* compressor = nullptr;
    std::vector<BundleItem> items; ///< each address is one that names a file of the cooked tree
    BundleLayout layout;
};

/// A bundle that is to be written, and where.
struct BundleOrder {
    BundleDraft* draft = nullptr;
    std::string path; ///< nothing may be there
};

/// Hears of the bundles and the bytes that are done, on the thread that packs.
using OnProgress = FunctionRef<void(const Progress&)>;

/// Carries out `orders`, and completes their drafts' records. Runs that one of `earlier` has with
/// the same settings are copied from there. The others are read from `cooked_folder`, checked
/// against their hashes and compressed; it returns how many bytes those had.
[[nodiscard]] Result<std::uint64_t> make_bundles(std::span<const BundleOrder> orders,
                                                 std::span<const BundleFile> earlier,
                                                 const std::string& cooked_folder, JobSystem& jobs,
                                                 OnProgress on_progress);

} // namespace galley
