#include "processors/shader/shader_processor.h"

namespace galley {

Handler shader_handler() {
    return {.name = "shader"};
}

Handler shader_stage_handler() {
    return {.name = "shader_stage"};
}

} // namespace galley
