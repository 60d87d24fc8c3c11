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

void forget_mended_problems(CookState& cook) {
    cook.ledger.for_each(Ledger::Table::problems, [&](std::string_view key, Bytes) {
        const Action* action = cook.actions.find(key);
        if (action == nullptr || !action->receipt.empty())
            cook.ledger.put(Ledger::Table::problems, key, {});
    });
}

} // namespace

Result<std::size_t> sweep(CookState& cook, std::span<Action* const> actions) {
    CookedTree tree(cook.cooked_folder);
    std::set<std::string> files(cook.retired.items().begin(), cook.retired.items().end());
    for (const std::string_view file : cook.ledger.intents()) {
        if (!stays_in_tree(file)) continue;
        GALLEY_TRY(tree.remove_unfinished(file));
        if (file != catalog_file_name) files.emplace(file);
    }
    for_each_foreign_entry(
        cook, [&](const CatalogEntry& entry) { files.insert(cooked_path(entry.stored_as)); });

    std::vector<std::string_view> gone;
    Receipt receipt;
    cook.ledger.for_each(Ledger::Table::actions, [&](std::string_view key, Bytes stored) {
        const Action* action = cook.actions.find(key);
        if (action != nullptr && !action->receipt.empty()) return;
        gone.push_back(key);
        for_each_file(stored, receipt, [&](const std::string& path) { files.insert(path); });
    });

    if (!files.empty()) spare_live_files(actions, tree, files);
    const std::vector<std::string> stale(files.begin(), files.end());
    if (!stale.empty()) GALLEY_TRY(cook.ledger.intend(stale));
    std::size_t removed = 0;
    for (const std::string& file : stale) {
        removed += tree.stamp(file) ? 1U : 0U;
        GALLEY_TRY(tree.remove(file));
    }
    for (const std::string_view key : gone) cook.ledger.put(Ledger::Table::actions, key, {});
    forget_mended_problems(cook);
    return removed;
}

} // namespace galley
