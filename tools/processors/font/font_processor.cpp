#include "processors/font/font_processor.h"

namespace galley {

Handler font_handler() {
    return {.name = "font"};
}

} // namespace galley
