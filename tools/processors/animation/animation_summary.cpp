#include "processors/animation/animation_summary.h"

#include <galley/data/type.h>
#include <galley/formats/animation.h>
#include <galley/formats/skeleton.h>

namespace galley {

Result<DataNode> describe_skeleton(Bytes payload) {
    GALLEY_LET(const SkeletonView skeleton, SkeletonView::open(payload));
    DataNode names = DataNode::array();
    for (std::size_t i = 0; i < skeleton.joint_count(); ++i) {
        names.push_back(skeleton.bone(skeleton.joint(i).bone).name);
    }
    return DataNode::object({{"joints", skeleton.joint_count()},
                             {"bones", skeleton.bone_count()},
                             {"joint_names", std::move(names)}});
}

Result<DataNode> describe_animation(Bytes payload) {
    GALLEY_LET(const AnimationView clip, AnimationView::open(payload));
    std::uint64_t keys = 0;
    for (std::size_t i = 0; i < clip.track_count(); ++i) keys += clip.track(i).key_count;
    const AnimationFacts& facts = clip.facts();
    return DataNode::object({{"duration", to_node(facts.duration)},
                             {"targets", clip.target_count()},
                             {"tracks", clip.track_count()},
                             {"keys", keys},
                             {"source_keys", facts.source_keys},
                             {"error", to_node(facts.error)},
                             {"weight_error", to_node(facts.weight_error)}});
}

} // namespace galley
