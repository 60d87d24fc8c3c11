#include "processors/model/assimp_processor.h"

namespace galley {

Handler assimp_handler() {
    return {.name = "assimp"};
}

} // namespace galley
