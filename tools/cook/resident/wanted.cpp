#include "cook/resident/wanted.h"

#include "cook/conclusion.h"
#include "cook/freshness.h"
#include "cook/scheduler.h"

#include <algorithm>

namespace galley {

std::vector<Action*> wanted_among(std::span<Action* const> actions, const Dependents& dependents,
                                  const Turn& turn) {
    // Up from the actions to the assets that are wanted, and down again the same way.
    std::unordered_map<const Source*, std::vector<const Source*>> needs;
    std::vector<const Source*> open;
    std::vector<const Source*> wanted;
    for (const Action* action : actions) {
        if (needs.try_emplace(action->source).second) open.push_back(action->source);
    }
    while (!open.empty()) {
        const Source* source = open.back();
        open.pop_back();
        if (turn.is_wanted(source->address)) {
            wanted.push_back(source);
            continue;
        }
        const auto add_user = [&](Action& user) {
            const auto [entry, is_new] = needs.try_emplace(user.source);
            entry->second.push_back(source);
            if (is_new) open.push_back(user.source);
        };
        dependents.for_each_referrer(*source, add_user);
        dependents.for_each_requirer(*source, add_user);
    }
    while (!wanted.empty()) {
        const auto below = needs.extract(wanted.back());
        wanted.pop_back();
        if (below) wanted.insert(wanted.end(), below.mapped().begin(), below.mapped().end());
    }

    std::vector<Action*> first;
    std::ranges::copy_if(actions, std::back_inserter(first),
                         [&](const Action* action) { return !needs.contains(action->source); });
    return first;
}

std::vector<Action*> cook_with_needs(CookState& cook, std::span<const std::string> addresses) {
    std::vector<Action*> needed;
    for (const std::string& address : addresses) {
        const Source* asset = cook.plan.asset_with_address(asset_of(address));
        if (asset != nullptr && !asset->is_builtin()) needed.push_back(&cook.actions.of(*asset));
    }
    // The scheduler follows the references of what it ends, and this those of what was done before.
    cook.follows_all_references = true;
    std::vector<Action*> all;
    std::unordered_set<const Action*> seen;
    for (Receipt receipt; !needed.empty() && !cook.reporter.aborted();) {
        std::erase_if(needed, [&](const Action* action) { return !seen.insert(action).second; });
        Scheduler scheduler(cook, check_freshness);
        for (Action* action : needed) scheduler.add(*action);
        scheduler.finish();
        std::vector<Action*> next(scheduler.drawn_in().begin(), scheduler.drawn_in().end());
        for (Action* action : std::exchange(needed, std::move(next))) {
            all.push_back(action);
            if (action->outcome != Outcome::failed && decode_record(action->receipt, receipt))
                note_needs(cook, *action, receipt.derivation, needed);
        }
    }
    cook.follows_all_references = false;
    if (cook.reporter.aborted()) all.clear();
    return all;
}

Result<std::vector<std::string>> wanted_addresses(const Plan& plan, const CatalogMirror& published,
                                                  const Turn& turn) {
    std::vector<std::string> addresses;
    for (const Source& source : plan.sources()) {
        if (source.is_asset() && turn.is_wanted(source.address))
            addresses.push_back(source.address);
    }
    GALLEY_TRY(published.for_each_address([&](std::string_view address) {
        const std::string_view asset = asset_of(address);
        if (plan.asset_with_address(asset) == nullptr && turn.is_wanted(asset))
            addresses.emplace_back(asset);
    }));
    return addresses;
}

} // namespace galley
