#include "cli/command.h"

namespace galley {

std::unique_ptr<Command> pack_command() {
    return nullptr;
}

} // namespace galley
