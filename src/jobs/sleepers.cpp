#include "jobs/sleepers.h"

#include <chrono>

namespace galley::detail {

struct Sleepers::Sleeper {
    Appetite appetite;
    const JobGroup* group = nullptr;
    Sleeper* older = nullptr;
    bool awake = false;
    bool woken_for_job = false;
    std::condition_variable alarm;
};

bool Sleepers::sleep(Appetite appetite, const JobGroup* group, FunctionRef<bool()> stay_up) {
    constexpr std::chrono::milliseconds nap(5);
    Sleeper self{.appetite = appetite, .group = group};
    const auto awake = [&] { return self.awake; };

    std::unique_lock lock(mutex_);
    enlist(self);
    bool tired = !stay_up();
    if (tired && appetite.has(Affinity::any)) {
        tired = !self.alarm.wait_for(lock, nap, awake) && !stay_up();
    }
    if (tired) self.alarm.wait(lock, awake);
    if (!self.awake) wake(self);
    return self.woken_for_job;
}

void Sleepers::wake_first_for(Affinity affinity) {
    const std::lock_guard lock(mutex_);
    for (Sleeper* sleeper = newest_; sleeper; sleeper = sleeper->older) {
        if (!sleeper->appetite.has(affinity)) continue;
        sleeper->woken_for_job = true;
        wake(*sleeper);
        return;
    }
}

void Sleepers::wake_all_for(const JobGroup* group) {
    const std::lock_guard lock(mutex_);
    for (Sleeper* sleeper = newest_; sleeper; sleeper = sleeper->older) {
        if (sleeper->group == group) wake(*sleeper);
    }
}

void Sleepers::enlist(Sleeper& sleeper) {
    sleeper.older = newest_;
    newest_ = &sleeper;
    tally(sleeper.appetite, +1);
}

void Sleepers::wake(Sleeper& sleeper) {
    Sleeper** link = &newest_;
    while (*link != &sleeper) link = &(*link)->older;
    *link = sleeper.older;
    tally(sleeper.appetite, -1);
    sleeper.awake = true;
    sleeper.alarm.notify_one();
}

void Sleepers::tally(Appetite appetite, int change) {
    for (Affinity affinity : {Affinity::any, Affinity::long_running, Affinity::main_thread}) {
        if (appetite.has(affinity)) hungry_[static_cast<unsigned>(affinity)] += change;
    }
}

} // namespace galley::detail
