#include "cli/command.h"

namespace galley {

std::unique_ptr<Command> report_command() {
    return nullptr;
}

} // namespace galley
