#include "cook/resident/publisher.h"

#include "cook/linked_assets.h"

namespace galley {

bool Publisher::InOrder::operator()(const AssetDiagnostic& one,
                                    const AssetDiagnostic& other) const {
    return std::pair(order_of(one.diagnostic), std::string_view(one.address)) <
           std::pair(order_of(other.diagnostic), std::string_view(other.address));
}

Result<void> Publisher::publish(Residence& residence, const CatalogMirror::Assets& assets,
                                const Turn& turn) {
    return publish_part(residence, assets, false, turn);
}

void Publisher::publish_early(Residence& residence, const CatalogMirror::Assets& assets,
                              const Turn& turn) {
    if (const Result<void> sent = publish_part(residence, assets, true, turn); !sent)
        reporter_->abort(sent.error());
}

Result<void> Publisher::publish_part(Residence& residence, const CatalogMirror::Assets& assets,
                                     bool is_early, const Turn& turn) {
    CookState& cook = residence.cook;
    std::vector<Action*> actions;
    std::vector<std::string_view> aliases;
    for (const std::string& address : assets) {
        const Source* source = cook.plan.asset_with_address(address);
        if (source == nullptr) continue;
        residence.add_done_actions(*source, actions);
        residence.dependents.add_aliases(address, aliases);
    }
    if (!is_early) {
        for (const Action* action : actions)
            retract({Origin::Step::link, std::string(action->key)});
    }
    GALLEY_LET(Buffer part, link_part(cook, {actions, aliases, !is_early}));

    const auto may_stay = [&](std::string_view address) {
        const std::string_view asset = asset_of(address);
        const Source* source = is_early ? cook.plan.asset_with_address(asset) : nullptr;
        if (source == nullptr) return false;
        const Action& own = cook.actions.of(*source);
        const bool is_role =
            address != asset && address.substr(asset.size() + 1).starts_with(role_prefix);
        return !own.is_done() || (is_role && own.outcome != Outcome::failed);
    };
    CookedChange change;
    GALLEY_TRY(catalog_.replace(assets, std::move(part), may_stay, change));
    send(std::move(change), turn);
    return {};
}

Result<void> Publisher::publish_all(Buffer catalog, const Turn& turn) {
    CookedChange change;
    GALLEY_TRY(catalog_.replace_all(std::move(catalog), change));
    send(std::move(change), turn);
    return {};
}

void Publisher::send(CookedChange change, const Turn& turn) {
    edition_ += change.empty() ? 0U : 1U;
    Diagnostics news;
    for (Remark& remark : reporter_->new_remarks()) {
        const AssetDiagnostic said = {std::move(remark.address), std::move(remark.diagnostic)};
        if (standing_[remark.origin].insert(said).second && !retracted_.contains(said))
            news.insert(said);
    }
    change.diagnostics.assign(news.begin(), news.end());
    retracted_.merge(news); // another role of the same source may say it again
    if (turn.publish && !change.empty()) turn.publish(std::move(change));
}

void Publisher::retract(const Origin& origin) {
    if (auto held = standing_.extract(origin)) retracted_.merge(held.mapped());
}

void Publisher::retract_all() {
    for (auto& [origin, diagnostics] : standing_) retracted_.merge(diagnostics);
    standing_.clear();
}

std::vector<AssetDiagnostic> Publisher::diagnostics() const {
    Diagnostics all;
    for (const auto& [origin, diagnostics] : standing_)
        all.insert(diagnostics.begin(), diagnostics.end());
    return {all.begin(), all.end()};
}

std::vector<std::string> Publisher::actions_with(Origin::Step step) const {
    std::vector<std::string> keys;
    for (auto held = standing_.lower_bound({step});
         held != standing_.end() && held->first.step == step; ++held) {
        keys.push_back(held->first.action);
    }
    return keys;
}

} // namespace galley
