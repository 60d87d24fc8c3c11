#include "processors/font/font_summary.h"

namespace galley {

Result<DataNode> describe_font(Bytes /*payload*/) {
    return DataNode::object();
}

} // namespace galley
