// How a cooked tree differs from a clean cook's, and whose fault that is.
//
// The bytes say whether a file differs, and the two ledgers say why. A file that is not what its
// own receipt describes is damaged. Otherwise, if the two receipts were made from different things,
// the tree is out of date. If they were made from the same, the processor is no pure function.

#pragma once

#include "cook/queries/receipts.h"

namespace galley {

enum class Fault : std::uint8_t {
    damaged,
    non_deterministic,
    out_of_date,
    stray,     ///< a file that no cook is known to have written
    inherited, ///< from an asset that it requires or lists, which differs too
};

/// One file that is not the same in both trees.
struct Difference {
    Fault fault = Fault::damaged;
    std::string reason;
    std::string file = {};     ///< relative to the trees
    std::string action = {};   ///< its key; empty for the catalog and for a stray
    std::string address = {};  ///< of the output
    std::string fragment = {}; ///< as the action calls it

    /// Of the first byte that differs; in the payload if any does there, since the header holds its
    /// hash. It counts from the file's start. Nothing if one tree lacks the file.
    std::optional<std::uint64_t> offset = {};
};

/// A cooked tree with what its ledger says.
struct RecordedTree {
    RecordedTree(std::string tree_folder, std::string ledger_file);

    std::string folder;
    Ledger ledger; ///< loaded
    Receipts receipts;
};

struct Comparison {
    std::size_t files = 0;               ///< that were compared
    std::vector<Difference> differences; ///< by file, but the inherited and the catalog last
};

/// An error if a file of `clean` cannot be read.
[[nodiscard]] Result<Comparison> compare_trees(const RecordedTree& tree, const RecordedTree& clean);

/// "damaged", "non_deterministic", "out_of_date", "stray" or "inherited".
[[nodiscard]] std::string_view name_of(Fault fault);

} // namespace galley
