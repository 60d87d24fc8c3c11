#include "processors/shader/shader_summary.h"

namespace galley {

Result<DataNode> describe_shader(Bytes /*payload*/) {
    return DataNode::object();
}

Result<Buffer> export_shader(Bytes /*payload*/, std::string_view /*extension*/) {
    return Error{ErrorCode::unsupported, "this build cannot do that"};
}

} // namespace galley
