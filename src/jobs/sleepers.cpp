#include "jobs/sleepers.h"

#include <chrono>

namespace galley::detail {

struct Sleepers::Sleeper {
    Alarm& alarm;
    Appetite appetite;
    const JobGroup* group = nullptr;
    Sleeper* older = nullptr;
    bool awake = false;
};

void Sleepers::sleep(Alarm& alarm, Appetite appetite, const JobGroup* group,
                     FunctionRef<bool()> stay_up) {
    constexpr std::chrono::milliseconds nap(5);
    Sleeper self{alarm, appetite, group};
    const auto awake = [&] { return self.awake; };

    std::unique_lock lock(mutex_);
    enlist(self);
    bool tired = !stay_up();
    if (tired && appetite.has(Affinity::any)) {
        tired = !alarm.wait_for(lock, nap, awake) && !stay_up();
    }
    if (tired) alarm.wait(lock, awake);
    if (!self.awake) strike_off(self);
}

void Sleepers::wake_for_job(Affinity affinity) {
    std::unique_lock lock(mutex_);
    Sleeper* sleeper = newest_; // its caches are the warmest
    while (sleeper && !sleeper->appetite.has(affinity)) sleeper = sleeper->older;
    if (!sleeper) return;
    strike_off(*sleeper);
    Alarm& alarm = sleeper->alarm;
    lock.unlock();
    alarm.notify_all();
}

void Sleepers::wake_all_for(const JobGroup* group) {
    std::unique_lock lock(mutex_);
    Alarm* last = nullptr; // nearly always the only one
    for (Sleeper* sleeper = newest_; sleeper; sleeper = sleeper->older) {
        if (sleeper->group != group) continue;
        strike_off(*sleeper);
        if (last) last->notify_all();
        last = &sleeper->alarm;
    }
    lock.unlock();
    if (last) last->notify_all();
}

void Sleepers::enlist(Sleeper& sleeper) {
    sleeper.older = newest_;
    newest_ = &sleeper;
    tally(sleeper.appetite, +1);
}

void Sleepers::strike_off(Sleeper& sleeper) {
    Sleeper** link = &newest_;
    while (*link != &sleeper) link = &(*link)->older;
    *link = sleeper.older;
    tally(sleeper.appetite, -1);
    sleeper.awake = true;
}

void Sleepers::tally(Appetite appetite, int change) {
    for (Affinity affinity : {Affinity::any, Affinity::long_running, Affinity::main_thread}) {
        if (appetite.has(affinity)) hungry_[static_cast<unsigned>(affinity)] += change;
    }
}

} // namespace galley::detail
