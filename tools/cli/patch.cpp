#include "cli/command.h"

namespace galley {

std::unique_ptr<Command> patch_command() {
    return nullptr;
}

} // namespace galley
