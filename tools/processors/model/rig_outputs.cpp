#include "processors/model/rig_outputs.h"

#include "processors/animation/clip_builder.h"
#include "processors/animation/rig.h"
#include "processors/geometry/in_parallel.h"

#include <galley/core/text.h>
#include <galley/formats/animation.h>
#include <galley/formats/skeleton.h>

namespace galley {

void declare_rig(Handler& handler) {
    handler.settings.push_back({"animation", &type_of<AnimationSettings>()});
    handler.types.push_back(SkeletonView::type());
    handler.types.push_back(AnimationView::type());
}

Result<void> emit_rig(Context& context, const ImportedModel& model, const Fragments& fragments) {
    if (model.skins.empty() && model.animations.empty()) return {};
    const std::vector<std::string> names = distinct_names(model.nodes);
    for (std::size_t i = 0; i < model.skins.size(); ++i) {
        context.emit(fragments.skins[i], SkeletonView::type().code,
                     build_skeleton(model.skins[i], model.nodes, names));
    }
    if (model.animations.empty()) return {};

    const auto settings = context.settings<AnimationSettings>("animation");
    const std::vector<double> radii = carried_radii(model.nodes, model.meshes, model.skins);
    const Rig rig(model.nodes, names, radii);
    JobSystem& jobs = context.jobs();
    auto clips = in_parallel<Buffer>(jobs, model.animations.size(), [&](std::size_t i) {
        return build_clip(model.animations[i], rig, settings, jobs);
    });
    for (std::size_t i = 0; i < clips.size(); ++i) {
        if (!clips[i]) {
            return Error{clips[i].error().code,
                         concat('#', fragments.animations[i], ": ", clips[i].error().message)};
        }
        context.emit(fragments.animations[i], AnimationView::type().code, std::move(*clips[i]));
    }
    return {};
}

} // namespace galley
