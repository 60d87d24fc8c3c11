#include "processors/audio/audio_processor.h"

namespace galley {

Handler audio_handler() {
    return {.name = "audio"};
}

} // namespace galley
