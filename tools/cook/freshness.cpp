#include "cook/freshness.h"

#include "cook/conclusion.h"
#include "cook/inquiry.h"
#include "cook/memory_estimate.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

using Causes = std::vector<Cause>;

Causes changes_in_recipe_and_source(CookState& cook, const Action& action, const Receipt& last) {
    Causes causes;
    if (last.recipe != action.recipe->key) {
        const Bytes before = cook.ledger.find(Ledger::Table::recipes, text_of(last.recipe.bytes));
        for (std::string& change : recipe_changes(text_of(before), action.recipe->description))
            causes.push_back({std::move(change)});
    }
    const SourceFile& file = *action.source->file;
    if (const Result<Digest> hash = cook.hashes.hash(file); !hash || *hash != last.source)
        causes.push_back({concat(file.uri, hash ? " changed" : " cannot be read")});
    return causes;
}

/// Empty if the action is up to date. The only error is `pending`.
Result<Causes> changes_since(CookState& cook, Action& action, const Receipt& last,
                             CookedTree& tree) {
    if (Causes causes = changes_in_recipe_and_source(cook, action, last); !causes.empty())
        return causes;
    // Past the first difference, the processor might never ask the rest.
    Inquiry inquiry(cook, action);
    for (const Input& input : last.derivation.inputs) {
        GALLEY_LET(const std::string answer, inquiry.answer(input));
        if (answer != input.answer) return Causes{inquiry.cause_of(input, answer)};
    }
    if (last.outcome == Outcome::failed) return Causes{{"it failed the last time"}};
    if (last.address != action.address)
        return Causes{{concat("its address changed from ", last.address, " to ", action.address)}};
    if (auto cause = change_in_files(last, tree)) return Causes{*std::move(cause)};
    return Causes();
}

/// What progress is measured in. Memory stands in for time, since both follow the pixels and the
/// vertices, and a file costs something however small it is.
std::uint64_t work_of(const Action& action) {
    return action.memory + (std::uint64_t{16} << 10);
}

void fail_for_problem(CookState& cook, Action& action, Scratch& scratch) {
    const Bytes message = bytes_of(action.source->problem->message);
    if (!std::ranges::equal(message, cook.ledger.find(Ledger::Table::problems, action.key)))
        cook.ledger.put(Ledger::Table::problems, action.key, message);
    cook.reporter.report(*action.source->problem, Origin::Step::action, action);
    cook.reporter.expect(0);
    cook.reporter.end({.name = action.name(),
                       .address = std::string(action.address),
                       .outcome = Outcome::failed,
                       .causes = {{action.source->problem->message}}},
                      0);
    conclude(cook, action, Outcome::failed, {}, {}, scratch);
}

} // namespace

std::optional<Cause> change_in_files(const Receipt& last, CookedTree& tree) {
    for (std::size_t i = 0; i < last.stamps.size(); ++i) {
        const Output& output = last.derivation.outputs[i];
        if (output.alias_of) continue;
        const std::optional<FileStamp> stamp = output.fragment.empty()
                                                   ? tree.stamp_of_asset(last.address)
                                                   : tree.stamp_of_asset(last.address_of(output));
        if (stamp == last.stamps[i]) continue;
        return Cause{concat("the cooked file ", cooked_path(last.address_of(output)),
                            stamp ? " was touched since it was written" : " is missing")};
    }
    return std::nullopt;
}

void check_freshness(CookState& cook, Action& action, Scratch& scratch) {
    if (action.source->problem != nullptr) return fail_for_problem(cook, action, scratch);

    const Bytes stored = cook.ledger.find(Ledger::Table::actions, action.key);
    if (Receipt& last = scratch.receipt; !stored.empty() && decode_record(stored, last)) {
        Result<Causes> causes = changes_since(cook, action, last, scratch.tree);
        if (!causes) return;
        if (causes->empty())
            return conclude(cook, action, Outcome::up_to_date, last, stored, scratch);
        action.causes = *std::move(causes);
    } else {
        const Bytes problem = cook.ledger.find(Ledger::Table::problems, action.key);
        action.causes = {{problem.empty() ? "it is new"
                                          : concat("it failed the last time: ", text_of(problem))}};
    }
    action.memory = memory_for(cook, action, scratch.bytes);
    action.work = work_of(action);
    action.stage = Stage::stale;
    cook.reporter.expect(action.work);
}

} // namespace galley
