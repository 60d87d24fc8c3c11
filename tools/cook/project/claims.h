// Which handler takes a file whose extension is shared, as a prefab's `.xml` is with raw files.
//
// That takes a look into the file, and a cook with nothing to do should open none. So the answers
// are kept in `.galley/claims`. They are not in the ledger, since the plan is made while that
// loads, and by commands that never load it.
//
//   u64 checksum of the rest, then a u64 for each file, in ascending order:
//   56 bits of a checksum of its URI, its stamp and the handlers; 8 bits of the answer
//
// An answer is kept on the same terms as a hash in `cook/file_hashes.h`.

#pragma once

#include "cook/project/source_tree.h"

#include <atomic>

namespace galley {

/// Whether to go by what earlier cooks have found out about files.
enum class Memory : std::uint8_t { trusted, ignored };

/// For any number of threads.
class Claims {
public:
    /// `project` and `tree` must outlive it.
    Claims(const Project& project, const SourceTree& tree, Memory memory)
        : project_(&project), tree_(&tree), memory_(memory) {}

    /// The handler that claims `file`, a listed one with the shared `extension`. Null if none does,
    /// or if it cannot be read.
    [[nodiscard]] const Handler* claimant_of(const SourceFile& file, std::string_view extension);

    /// Keeps the answers so far, if any is new. For the holder of the project's lock, while no
    /// other thread uses this.
    Result<void> save() const;

private:
    void load();

    const Project* project_;
    const SourceTree* tree_;
    Memory memory_;

    std::once_flag loaded_;
    std::uint64_t handlers_ = 0;       ///< a checksum of all that the answers depend on
    std::vector<std::uint64_t> known_; ///< as loaded
    std::vector<std::atomic<std::uint64_t>> given_; ///< for each file; zero if none is to be kept
    std::atomic<bool> has_news_ = false;
};

/// Makes the next plan look into the files again.
Result<void> forget_claims(const Project& project);

} // namespace galley
