#include "processors/audio/audio_summary.h"

namespace galley {

Result<DataNode> describe_audio(Bytes /*payload*/) {
    return DataNode::object();
}

} // namespace galley
