#include "cook/resident/residence.h"

namespace galley {

void Residence::index(std::span<Action* const> actions) {
    std::vector<Demands> demands = demands_of(cook, actions);
    for (std::size_t i = 0; i < actions.size(); ++i)
        (void)dependents.replace(*actions[i], std::move(demands[i]));
}

Result<void> Residence::come_to_rest(std::span<Action* const> actions) {
    GALLEY_TRY(cook.ledger.catch_up());
    for (Action* action : actions) {
        if (action->outcome == Outcome::up_to_date || action->receipt.empty()) continue;
        action->receipt = cook.ledger.find(Ledger::Table::actions, action->key);
        if (action->outcome != Outcome::failed) action->outcome = Outcome::up_to_date;
    }
    return {};
}

void Residence::add_done_actions(const Source& source, std::vector<Action*>& actions) {
    if (Action& own = cook.actions.of(source); own.is_done()) actions.push_back(&own);
    for (Action* action : cook.actions.in_other_roles(source.file->uri)) {
        if (action->is_done()) actions.push_back(action);
    }
}

} // namespace galley
