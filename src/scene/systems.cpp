#include <galley/scene/systems.h>

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>
#include <galley_internal/data/suggestion.h>

#include <algorithm>
#include <map>

namespace galley {
namespace {

/// For each system, those that must have ended before it starts.
using Predecessors = std::vector<std::vector<std::size_t>>;

Result<void> check_declarations(std::span<const System> systems) {
    for (auto system = systems.begin(); system != systems.end(); ++system) {
        if (std::ranges::find(systems, system->name, &System::name) != system)
            return Error{ErrorCode::invalid, concat("two systems are called '", system->name, "'")};
        if (!system->run)
            return Error{ErrorCode::invalid, concat("system '", system->name, "' has no code")};
    }
    return {};
}

Result<Predecessors> declared_order(std::span<const System> systems) {
    std::vector<std::string_view> names;
    for (const System& system : systems) names.push_back(system.name);
    const auto index_of = [&](std::string_view name, std::string_view relation,
                              std::size_t asker) -> Result<std::size_t> {
        const auto found = std::ranges::find(names, name);
        if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
        return Error{ErrorCode::not_found,
                     concat("system '", names[asker], "' runs ", relation, " '", name,
                            "', which does not exist", suggestion(name, names))};
    };

    Predecessors order(systems.size());
    for (std::size_t i = 0; i < systems.size(); ++i) {
        for (const std::string& name : systems[i].after) {
            GALLEY_LET(const std::size_t earlier, index_of(name, "after", i));
            order[i].push_back(earlier);
        }
        for (const std::string& name : systems[i].before) {
            GALLEY_LET(const std::size_t later, index_of(name, "before", i));
            order[later].push_back(i);
        }
    }
    for (std::vector<std::size_t>& earlier : order) std::ranges::sort(earlier);
    return order;
}

/// Each of `chain` waits for the next, and the last for the first.
Error cycle(std::span<const System> systems, std::span<const std::size_t> chain) {
    std::string message = "systems wait for each other: ";
    for (const std::size_t index : chain) message += concat("'", systems[index].name, "' after ");
    return {ErrorCode::invalid, concat(message, "'", systems[chain[0]].name, "'")};
}

/// The indices of `systems`, depth first: each comes as soon as its predecessors have.
Result<std::vector<std::size_t>> serial_order(std::span<const System> systems,
                                              const Predecessors& predecessors) {
    std::vector<std::size_t> order;
    std::vector<bool> placed(systems.size());
    std::vector<std::size_t> waiting;
    for (std::size_t next = 0; next < systems.size(); ++next) {
        if (!placed[next]) waiting.push_back(next);
        while (!waiting.empty()) {
            const std::vector<std::size_t>& earlier = predecessors[waiting.back()];
            const auto missing = std::ranges::find_if(earlier, [&](auto i) { return !placed[i]; });
            if (missing == earlier.end()) {
                placed[waiting.back()] = true;
                order.push_back(waiting.back());
                waiting.pop_back();
                continue;
            }
            const auto again = std::ranges::find(waiting, *missing);
            if (again != waiting.end()) return cycle(systems, {again, waiting.end()});
            waiting.push_back(*missing);
        }
    }
    return order;
}

/// Makes each system wait for the last writer of what it uses, and a writer for the readers since.
void add_conflicts(std::span<const System> systems, Predecessors& waits_for) {
    struct Users {
        std::optional<std::size_t> writer;
        std::vector<std::size_t> readers;
    };
    std::map<std::string_view, Users> users_of;
    for (std::size_t i = 0; i < systems.size(); ++i) {
        std::vector<std::size_t>& earlier = waits_for[i];
        for (const TypeInfo* type : systems[i].reads) {
            Users& users = users_of[type->name];
            if (users.writer) earlier.push_back(*users.writer);
            users.readers.push_back(i);
        }
        for (const TypeInfo* type : systems[i].writes) {
            const Users users = std::exchange(users_of[type->name], {i, {}});
            if (users.writer) earlier.push_back(*users.writer);
            earlier.insert(earlier.end(), users.readers.begin(), users.readers.end());
        }
        std::erase(earlier, i);
        std::ranges::sort(earlier);
        earlier.erase(std::unique(earlier.begin(), earlier.end()), earlier.end());
    }
}

} // namespace

Result<Schedule> Schedule::make(std::vector<System> systems) {
    GALLEY_TRY(check_declarations(systems));
    GALLEY_LET(const Predecessors declared, declared_order(systems));
    GALLEY_LET(const std::vector<std::size_t> order, serial_order(systems, declared));

    Schedule schedule;
    for (const std::size_t index : order) schedule.systems_.push_back(std::move(systems[index]));
    GALLEY_LET(schedule.waits_for_, declared_order(schedule.systems_));
    add_conflicts(schedule.systems_, schedule.waits_for_);
    return schedule;
}

void Schedule::run(World& world, float seconds, JobSystem* jobs) const {
    const SystemContext context = {world, seconds, jobs};
    for (std::size_t begin = 0; begin < systems_.size();) {
        std::size_t end = begin;
        while (jobs && end < systems_.size() && !systems_[end].exclusive) ++end;
        if (end > begin + 1) {
            run_at_once(begin, end, context);
            begin = end;
        } else {
            systems_[begin++].run(context);
        }
    }
}

void Schedule::run_at_once(std::size_t begin, std::size_t end, const SystemContext& context) const {
    JobSystem& jobs = *context.jobs;
    JobGroup group;
    std::vector<PreparedJob> prepared(end - begin);
    for (std::size_t i = begin; i < end; ++i) {
        prepared[i - begin] =
            jobs.prepare(group, [this, i, &context] { systems_[i].run(context); });
        for (const std::size_t earlier : waits_for_[i]) {
            if (earlier >= begin) jobs.order(prepared[earlier - begin], prepared[i - begin]);
        }
    }
    for (const PreparedJob job : prepared) jobs.submit(job);
    jobs.wait(group);
}

} // namespace galley
