#pragma once

#include "runtime/patch_input.h"

namespace galley {

/// Writes a bundle from its uncompressed runs, with no compressor. A block that equals the one in
/// the same place of an installed run is stored as that one is; any other is stored plain.
class PatchedBundle {
public:
    /// `file` and `installed` must outlive this.
    PatchedBundle(FileWriter& file, InstalledBundles& installed)
        : file_(&file), installed_(&installed) {}

    /// Starts a run, all of whose bytes must follow.
    void begin_run(const BundleRun& run);

    /// Says that this run is likely to resemble the one in which `place` lies.
    void compare_with(InstalledPlace place) { likeness_ = place; }

    /// Takes the run's next bytes.
    [[nodiscard]] Result<void> append(Bytes bytes);

    /// Takes zeros up to `offset` of the run.
    [[nodiscard]] Result<void> pad_to(std::uint64_t offset);

    /// Writes the tables, and returns when the file would outlast a loss of power.
    [[nodiscard]] Result<void> finish(const Digest& name);

private:
    [[nodiscard]] Result<void> end_block();
    [[nodiscard]] Result<void> write(Bytes bytes);

    FileWriter* file_;
    InstalledBundles* installed_;
    BundleWriter writer_;
    std::optional<InstalledPlace> likeness_;
    std::uint64_t run_size_ = 0, taken_ = 0;
    Buffer block_, unwritten_;
};

} // namespace galley
