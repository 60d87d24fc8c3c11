#pragma once

#include "pack/patch/opened_build.h"

#include <galley/core/function_ref.h>

#include <map>

namespace galley {

class JobSystem;

/// What the bytes of a patch are spent on. The parts add up to `total`.
struct PatchCosts {
    std::uint64_t total = 0;
    std::uint64_t catalog = 0; ///< with the patch's own header and end

    /// By the index of the first entry in the new catalog that has the payload. Small payloads are
    /// compressed together, and share the cost by how well each compresses alone.
    std::map<std::size_t, std::uint64_t> payloads;
};

/// Passes the patch from `from` to `to` to `write`, piece by piece. Its bytes depend only on the
/// two builds: not on the number of workers, nor on how either folder's blocks are stored. Besides
/// the catalogs, it holds a few segments a worker, whatever the size of the payloads.
[[nodiscard]] Result<PatchCosts> make_patch(const OpenedBuild& from, const OpenedBuild& to,
                                            JobSystem& jobs,
                                            FunctionRef<Result<void>(Bytes)> write);

} // namespace galley
