#include "view/running_world.h"

#include <galley/scene/components.h>
#include <galley/scene/instancing.h>

#include <algorithm>
#include <cmath>

namespace galley::view {

Result<std::unique_ptr<RunningWorld>> RunningWorld::make(Registry& assets,
                                                         const TypeRegistry& types,
                                                         std::vector<System> systems,
                                                         JobSystem* jobs) {
    std::unique_ptr<RunningWorld> running(new RunningWorld(assets, types, jobs));
    running->has_own_systems_ = !systems.empty();
    systems.push_back(running->animations_.system());
    systems.push_back(running->matrices_.system());
    GALLEY_LET(running->schedule_, Schedule::make(std::move(systems)));
    return running;
}

Result<void> RunningWorld::go_to(const AnyRef& scene, const std::string& clip, double seconds) {
    if (scene.revision() != revision_ || clip != clip_ || seconds < seconds_) {
        const bool is_reloaded = revision_ != 0 && scene.revision() != revision_;
        revision_ = 0; // so that an error comes again, for a caller that has ignored it once
        clip_ = clip;
        seconds_ = is_reloaded ? seconds : 0;
        GALLEY_TRY(begin(scene));
        revision_ = scene.revision();
    }
    animations_.update(world_, 0, jobs_);
    if (!is_loading()) {
        // As a game would, at sixty steps a second; but an hour should not take one.
        const double span = seconds - std::exchange(seconds_, seconds);
        const auto steps = static_cast<int>(std::clamp(std::ceil(span * 60), 0.0, 600.0));
        for (int i = 0; i < steps; ++i)
            schedule_->run(world_, static_cast<float>(span / steps), jobs_);
    }
    matrices_.update(world_);
    return {};
}

Result<void> RunningWorld::begin(const AnyRef& scene) {
    world_ = World();
    const Ref<Prefab> prefab = scene.as<Prefab>();
    const Ref<Level> level = scene.as<Level>();
    const SceneView& view = prefab.empty() ? static_cast<const SceneView&>(*level) : *prefab;
    GALLEY_LET(const std::vector<Entity> made,
               instantiate(world_, view, types_, {.unknown = UnknownComponents::keep}));
    if (clip_.empty()) return {};
    if (prefab.empty()) {
        world_.each<Animator>([&](Entity, Animator& animator) { animator.clip.address = clip_; });
    } else if (!made.empty()) {
        world_.add(made.front(), Animator{.clip = {clip_}});
    }
    return {};
}

} // namespace galley::view
