// Builds in memory, and patches between them.

#pragma once

#include "bundles/sample_pack.h"
#include "pack/patch/make_patch.h"

#include <galley/runtime/patch.h>

namespace galley {

using SampleBuild = std::vector<SampleBundle>;
using Folder = std::shared_ptr<WritableDirectory>;
using Files = std::map<std::string, Buffer>;

/// The packed folder of `build`.
[[nodiscard]] Folder packed(const SampleBuild& build);

/// What a player has of `build`: all but the remote bundles.
[[nodiscard]] Folder installed(const SampleBuild& build);

/// The files at the top of `folder` and among its local bundles, by path.
[[nodiscard]] Files files_of(const WritableDirectory& folder);

[[nodiscard]] Folder folder_of(const Files& files);

struct SamplePatch {
    Buffer bytes;
    PatchCosts costs;
};

[[nodiscard]] SamplePatch patch_between(const Folder& from, const Folder& to, unsigned workers = 1);

[[nodiscard]] Result<PatchOutcome> apply_bytes(Bytes patch, WritableDirectory& folder,
                                               const PatchOptions& options = {});

/// Whether the runtime finds exactly the addresses of `build` in `folder`, and the bytes of those
/// that are local. The error says what differs.
[[nodiscard]] Result<void> check_holds(const Folder& folder, const SampleBuild& build);

/// Two builds of a few KiB, between which every kind of change is made.
[[nodiscard]] std::pair<SampleBuild, SampleBuild> small_builds();

} // namespace galley
