#include "cook/shards.h"

#include "cook/interface/known_processors.h"
#include "cook/memory_estimate.h"

#include <galley/jobs/job_system.h>

#include <algorithm>
#include <queue>

namespace galley {
namespace {

/// With more actions to a shard than this, bad guesses cancel out, and it is not worth each machine
/// opening every file.
constexpr std::size_t most_worth_opening = 200;

// Memory stands in for time, as it does for progress: about 3 ms for each MiB.
constexpr std::uint64_t cost_of_any = std::uint64_t{64} << 10;
constexpr std::uint64_t cost_of_isolation = std::uint64_t{8} << 20;
constexpr std::uint64_t usual_growth = 16; ///< of a source, as it is decoded and worked on

/// Sources may be parsed for the files that they name up to this size. A larger one has its data
/// in itself.
constexpr std::uint64_t largest_index = std::uint64_t{1} << 20;

std::uint64_t cost_of(CookState& cook, Action& action, bool opens, Buffer& scratch) {
    if (action.source->problem != nullptr) return cost_of_any;
    const std::uint64_t size = action.source->file->stamp.size;
    std::uint64_t cost = cost_of_any + (action.recipe->handler->isolated ? cost_of_isolation : 0);
    if (!opens) return cost + usual_growth * size;

    if (size <= largest_index) { // a model's buffers, which are nobody else's work
        for (const SourceFile* file : files_named_by(cook, action))
            cost += cook.plan.asset_at(file->uri) ? 0 : usual_growth * file->stamp.size;
    }
    return cost + memory_for(cook, action, scratch);
}

/// Actions that go to one shard together.
struct Lot {
    std::vector<Action*> actions;
    std::uint64_t cost = 0;

    void add(const Lot& other) {
        actions.insert(actions.end(), other.actions.begin(), other.actions.end());
        cost += other.cost;
    }
};

/// Sources of one content start at one key. On several machines at one moment, as they would be in
/// a small cook, they would all cook, and each would take the others' place in the cache.
void join_twins(CookState& cook, std::vector<Lot>& lots) {
    const auto file_of = [](const Lot& lot) { return lot.actions.front()->source->file; };
    std::map<std::uint64_t, std::size_t> with_size;
    for (const Lot& lot : lots) ++with_size[file_of(lot)->stamp.size];

    std::map<Digest, Lot*> first_with;
    for (Lot& lot : lots) {
        if (with_size[file_of(lot)->stamp.size] == 1) continue;
        const Result<Digest> hash = cook.hashes.hash(*file_of(lot));
        if (!hash) continue;
        if (const auto [first, is_new] = first_with.emplace(*hash, &lot); !is_new)
            first->second->add(std::exchange(lot, {}));
    }
    std::erase_if(lots, [](const Lot& lot) { return lot.actions.empty(); });
}

/// Adds each lot to a pile: the dearest first, and each to the pile that has least so far.
void deal(std::vector<Lot> lots, std::span<Lot> piles) {
    std::ranges::stable_sort(lots, std::greater(), &Lot::cost);
    using Load = std::pair<std::uint64_t, std::size_t>;
    std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
    for (std::size_t pile = 0; pile < piles.size(); ++pile) loads.emplace(piles[pile].cost, pile);
    for (const Lot& lot : lots) {
        const std::size_t pile = loads.top().second;
        loads.pop();
        piles[pile].add(lot);
        loads.emplace(piles[pile].cost, pile);
    }
}

std::uint64_t cost_of_all(const std::vector<Lot>& lots) {
    std::uint64_t cost = 0;
    for (const Lot& lot : lots) cost += lot.cost;
    return cost;
}

/// Null if it is gone.
Action* action_named(CookState& cook, std::string_view name) {
    if (const Source* asset = cook.plan.asset_at(name)) return &cook.actions.of(*asset);
    const std::size_t mark = name.rfind('#');
    const Source* asset = mark == name.npos ? nullptr : cook.plan.asset_at(name.substr(0, mark));
    if (asset == nullptr) return nullptr;
    const Result<Maker> maker = cook.actions.maker_of(*asset, name.substr(mark + 1));
    return maker ? maker->action : nullptr;
}

} // namespace

std::vector<Action*> share_of(CookState& cook, std::vector<Action*> actions) {
    const Shard& shard = *cook.options.shard;
    if (shard.actions) {
        actions.clear();
        for (const std::string& name : *shard.actions) actions.push_back(action_named(cook, name));
    }
    std::erase_if(actions, [](const Action* action) {
        return action == nullptr || (action->recipe && only_copies(*action->recipe->handler));
    });
    std::ranges::sort(actions, {}, &Action::key);
    actions.erase(std::ranges::unique(actions).begin(), actions.end());

    const bool opens = actions.size() <= most_worth_opening * shard.count;
    std::vector<std::uint64_t> costs(actions.size());
    cook.jobs.parallel_for(actions.size(), 64, [&](std::size_t begin, std::size_t end) {
        Buffer scratch;
        for (std::size_t i = begin; i < end; ++i)
            costs[i] = cost_of(cook, *actions[i], opens, scratch);
    });
    std::map<std::string_view, std::vector<Lot>> by_processor;
    for (std::size_t i = 0; i < actions.size(); ++i) {
        const Recipe* const recipe = actions[i]->recipe;
        by_processor[recipe ? std::string_view(recipe->handler->name) : ""].push_back(
            {{actions[i]}, costs[i]});
    }

    // Estimates compare better within a processor than between two, so each one's lots are spread
    // in a round of their own. Those with the most work come last, and even out the rest.
    std::vector<std::vector<Lot>> rounds;
    for (auto& [processor, lots] : by_processor) {
        if (opens) join_twins(cook, lots);
        rounds.push_back(std::move(lots));
    }
    std::ranges::stable_sort(rounds, {}, cost_of_all);
    std::vector<Lot> shares(shard.count);
    for (std::vector<Lot>& lots : rounds) deal(std::move(lots), shares);
    std::vector<Action*> share = std::move(shares[shard.index].actions);
    std::ranges::sort(share, {}, &Action::key);
    return share;
}

} // namespace galley
