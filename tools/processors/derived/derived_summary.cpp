#include "processors/derived/derived_summary.h"

namespace galley {

Result<DataNode> describe_collision(Bytes /*payload*/) {
    return DataNode::object();
}

} // namespace galley
