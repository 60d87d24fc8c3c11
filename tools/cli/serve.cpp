#include "cli/command.h"

namespace galley {

std::unique_ptr<Command> serve_command() {
    return nullptr;
}

} // namespace galley
