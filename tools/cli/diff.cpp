#include "cli/command.h"

namespace galley {

std::unique_ptr<Command> diff_command() {
    return nullptr;
}

} // namespace galley
