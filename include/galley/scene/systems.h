// The steps of a frame. Each says what it reads and writes, and the schedule runs at once those
// that cannot tell: the result is always that of running them one by one.
//
//     auto frame = Schedule::make({{.name = "drift",
//                                   .run = drift,
//                                   .reads = types_of<RigidBody>(),
//                                   .writes = types_of<Transform>(),
//                                   .before = {"world_matrices"}},
//                                  matrices.system()});
//     frame->run(world, 1 / 60.0F, &jobs);
#pragma once

#include <galley/scene/world.h>

#include <functional>

namespace galley {

class JobSystem;

/// What a system works on.
struct SystemContext {
    World& world;
    float seconds = 0;         ///< since the last run
    JobSystem* jobs = nullptr; ///< for loops of its own; null in a serial run
};

/// One step of a frame.
struct System {
    std::string name;
    std::function<void(const SystemContext&)> run = {};

    /// The types of the components that it reads, and that it changes. A described struct that is
    /// no component can stand for anything else that systems share. Hierarchy, names, tags and
    /// active flags may always be read.
    std::vector<const TypeInfo*> reads = {};
    std::vector<const TypeInfo*> writes = {};

    /// The names of systems that must have ended before it starts, and that must wait for it.
    std::vector<std::string> after = {};
    std::vector<std::string> before = {};

    /// Whether it runs alone, on the thread that runs the schedule. Only then may it do more than
    /// change the values of components: create and destroy entities, for one.
    bool exclusive = false;
};

/// For `System::reads` and `System::writes`.
template <class... Types>
[[nodiscard]] std::vector<const TypeInfo*> types_of() {
    return {&type_of<Types>()...};
}

/// Systems in an order that is settled once.
class Schedule {
public:
    /// Keeps the order of `systems`, but for moving each ahead of the first that must wait for it.
    /// A cycle, an unknown name, a name used twice and a missing `run` are errors that name the
    /// systems.
    [[nodiscard]] static Result<Schedule> make(std::vector<System> systems);

    /// In the order of a serial run.
    [[nodiscard]] std::span<const System> systems() const { return systems_; }

    /// Runs each system once, and returns when all have ended. Without `jobs`, all run on the
    /// calling thread.
    void run(World& world, float seconds, JobSystem* jobs = nullptr) const;

private:
    Schedule() = default;
    void run_at_once(std::size_t begin, std::size_t end, const SystemContext& context) const;

    std::vector<System> systems_;
    std::vector<std::vector<std::size_t>> waits_for_; ///< of each system, by index
};

} // namespace galley
