#include "cook/partial_cook.h"

#include "cook/conclusion.h"
#include "cook/foreign_catalog.h"
#include "cook/freshness.h"
#include "cook/inquiry.h"
#include "cook/scheduler.h"
#include "cook/selection.h"

#include <galley/jobs/job_system.h>

#include <algorithm>

namespace galley {
namespace {

/// Whether the outputs of `last`, a receipt of the asset of `own` in any role, can stay: their
/// files are untouched, and their addresses and those that they hold are still right.
bool can_stay(CookState& cook, Action& own, const Receipt& last, CookedTree& tree) {
    if (last.derivation.outputs.empty()) return true;
    const std::string_view address =
        std::string_view(last.address).substr(0, last.address.find('#'));
    if (own.source->problem != nullptr || address != own.address || change_in_files(last, tree))
        return false;
    Inquiry inquiry(cook, own);
    return std::ranges::all_of(last.derivation.inputs, [&](const Input& input) {
        return input.question != Question::refer || input.subject.empty() ||
               *inquiry.answer(input) == input.answer;
    });
}

/// `is_wanted` has a flag for each file.
void want_what_cannot_stay(CookState& cook, std::span<std::atomic<bool>> is_wanted) {
    std::vector<std::pair<std::string_view, Bytes>> receipts;
    cook.ledger.for_each(Ledger::Table::actions, [&](std::string_view key, Bytes stored) {
        // Nothing may be asking for a built-in asset itself, so its roles are judged one by one.
        const std::string_view uri = key.substr(0, key.find('\0'));
        if (uri == key || !is_builtin(uri)) receipts.emplace_back(uri, stored);
    });
    cook.jobs.parallel_for(receipts.size(), 512, [&](std::size_t begin, std::size_t end) {
        Scratch scratch(cook);
        for (const auto& [uri, stored] : std::span(receipts).subspan(begin, end - begin)) {
            const Source* asset = cook.plan.asset_at(uri);
            if (asset == nullptr || !decode_record(stored, scratch.receipt)) continue;
            if (!can_stay(cook, cook.actions.of(*asset), scratch.receipt, scratch.tree))
                is_wanted[asset->file->index] = true;
        }
    });
    for_each_foreign_entry(cook, [&](const CatalogEntry& entry) {
        if (const Source* asset = cook.plan.asset_at(entry.source))
            is_wanted[asset->file->index] = true;
    });
}

/// Only now does it show which roles the others refer to. Those of a cooked asset go with it.
void leave_alone(CookState& cook, Action& action, Scratch& scratch) {
    Action& own = cook.actions.of(*action.source);
    const Bytes stored = cook.ledger.find(Ledger::Table::actions, action.key);
    Receipt& last = scratch.receipt;
    const bool has_receipt = decode_record(stored, last);
    if (action.is_in_other_role()) {
        const bool must_go =
            own.source->is_builtin() && has_receipt && !can_stay(cook, own, last, scratch.tree);
        if (must_go || (own.is_done() && !own.left_alone))
            return check_freshness(cook, action, scratch);
    }

    action.left_alone = true;
    if (has_receipt) {
        const bool failed = last.outcome == Outcome::failed;
        conclude(cook, action, failed ? last.outcome : Outcome::up_to_date, last, stored, scratch);
    } else {
        conclude(cook, action, Outcome::up_to_date, {}, {}, scratch);
    }
}

} // namespace

Result<std::vector<Action*>> selected_actions(CookState& cook) {
    GALLEY_LET(const auto assets, select_assets(cook.plan, cook.options.selection));
    std::vector<std::atomic<bool>> is_wanted(cook.plan.sources().size());
    for (const Source* asset : assets) is_wanted[asset->file->index] = true;
    want_what_cannot_stay(cook, is_wanted);

    std::vector<Action*> actions;
    std::ranges::copy_if(
        cook.actions.all(), std::back_inserter(actions),
        [&](const Action* action) { return is_wanted[action->source->file->index].load(); });
    return actions;
}

void leave_the_rest_alone(CookState& cook) {
    std::vector<Action*> rest;
    std::ranges::remove_copy_if(cook.actions.own(), std::back_inserter(rest), &Action::is_done);
    Scheduler scheduler(cook, leave_alone);
    scheduler.check_all(rest);
    scheduler.finish();
}

} // namespace galley
