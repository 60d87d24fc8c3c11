#include "processors/animation/animation_summary.h"

namespace galley {

Result<DataNode> describe_skeleton(Bytes /*payload*/) {
    return DataNode::object();
}

Result<DataNode> describe_animation(Bytes /*payload*/) {
    return DataNode::object();
}

} // namespace galley
