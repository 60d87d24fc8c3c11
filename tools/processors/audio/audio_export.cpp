#include "processors/audio/audio_export.h"

namespace galley {

Result<Buffer> export_audio(Bytes /*payload*/, std::string_view /*extension*/,
                            ToolRunner& /*tools*/) {
    return Error{ErrorCode::unsupported, "this build cannot do that"};
}

} // namespace galley
