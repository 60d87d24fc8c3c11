#include "processors/model_export/model_export.h"

namespace galley {

Result<Buffer> export_model(TypeCode /*type*/, Bytes /*payload*/, std::string_view /*extension*/,
                            PayloadAt /*payload_at*/, JobSystem& /*jobs*/, ToolRunner& /*tools*/) {
    return Error{ErrorCode::unsupported, "this build cannot do that"};
}

} // namespace galley
