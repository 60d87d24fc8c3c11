#include "cook/sweep.h"

#include "cook/foreign_catalog.h"
#include "documents/unicode.h"
#include "os/path.h"

#include <algorithm>
#include <set>

namespace galley {
namespace {

void for_each_file(Bytes stored, Receipt& receipt,
                   FunctionRef<void(const std::string& path)> visit) {
    if (!decode_record(stored, receipt)) return;
    for (const Output& output : receipt.derivation.outputs) {
        if (!output.alias_of) visit(cooked_path(receipt.address_of(output)));
    }
}

/// Takes those out of `files` that an action has, by whatever spelling the file system accepts.
void spare_live_files(std::span<Action* const> actions, const CookedTree& tree,
                      std::set<std::string>& files) {
    std::multimap<std::string, std::string> by_folded_path;
    for (const std::string& file : files) by_folded_path.emplace(fold_case(file), file);
    Receipt receipt;
    for (const Action* action : actions) {
        for_each_file(action->receipt, receipt, [&](const std::string& live) {
            const auto [first, last] = by_folded_path.equal_range(fold_case(live));
            for (auto entry = first; entry != last; ++entry) {
                const std::string& file = entry->second;
                if (file == live || tree.is_same_file(file, live)) files.erase(file);
            }
        });
    }
}

/// The ledger is a file like any other, and what it names is about to be deleted.
bool stays_in_tree(std::string_view path) {
    return !path.starts_with('/') && normal_path(path) == path && !path_below("..", path);
}

void forget_if_mended(CookState& cook, std::string_view key) {
    const Action* action = cook.actions.find(key);
    if (action == nullptr || !action->receipt.empty())
        cook.ledger.put(Ledger::Table::problems, key, {});
}

/// Gathers the files that may be nobody's, and the receipts that are.
class Sweep {
public:
    explicit Sweep(CookState& cook)
        : cook_(cook), tree_(cook.cooked_folder),
          files_(cook.retired.items().begin(), cook.retired.items().end()) {}

    /// What earlier cooks have left half done, or have not told this ledger of.
    Result<void> add_leftovers() {
        for (const std::string_view file : cook_.ledger.intents()) {
            if (!stays_in_tree(file)) continue;
            GALLEY_TRY(tree_.remove_unfinished(file));
            if (file != catalog_file_name) files_.emplace(file);
        }
        for_each_foreign_entry(
            cook_, [&](const CatalogEntry& entry) { files_.insert(cooked_path(entry.stored_as)); });
        return {};
    }

    void add_if_gone(std::string_view key, Bytes stored) {
        const Action* action = cook_.actions.find(key);
        if (stored.empty() || (action != nullptr && !action->receipt.empty())) return;
        gone_.push_back(key);
        for_each_file(stored, receipt_, [&](const std::string& path) { files_.insert(path); });
    }

    /// Removes them all, but for the files that `actions` have.
    Result<std::size_t> remove(std::span<Action* const> actions) {
        if (!files_.empty()) spare_live_files(actions, tree_, files_);
        const std::vector<std::string> stale(files_.begin(), files_.end());
        if (!stale.empty()) GALLEY_TRY(cook_.ledger.intend(stale));
        std::size_t removed = 0;
        for (const std::string& file : stale) {
            removed += tree_.stamp(file) ? 1U : 0U;
            GALLEY_TRY(tree_.remove(file));
        }
        for (const std::string_view key : gone_) cook_.ledger.put(Ledger::Table::actions, key, {});
        return removed;
    }

private:
    CookState& cook_;
    CookedTree tree_;
    std::set<std::string> files_;
    std::vector<std::string_view> gone_;
    Receipt receipt_;
};

} // namespace

Result<std::size_t> sweep(CookState& cook, std::span<Action* const> actions) {
    Sweep sweep(cook);
    GALLEY_TRY(sweep.add_leftovers());
    cook.ledger.for_each(Ledger::Table::actions, [&](std::string_view key, Bytes stored) {
        sweep.add_if_gone(key, stored);
    });
    GALLEY_LET(const std::size_t removed, sweep.remove(actions));
    cook.ledger.for_each(Ledger::Table::problems,
                         [&](std::string_view key, Bytes) { forget_if_mended(cook, key); });
    return removed;
}

Result<std::size_t> sweep_part(CookState& cook, const std::set<std::string>& keys) {
    Sweep sweep(cook);
    std::vector<Action*> actions;
    for (const std::string& key : keys) {
        sweep.add_if_gone(key, cook.ledger.find(Ledger::Table::actions, key));
        if (!cook.ledger.find(Ledger::Table::problems, key).empty()) forget_if_mended(cook, key);
        if (Action* action = cook.actions.find(key)) actions.push_back(action);
    }
    return sweep.remove(actions);
}

} // namespace galley
