#pragma once

#include "cli/command.h"
#include "cli/completion_grammar.h"

namespace galley {

/// Fills in `invocation` and the variables of the command that the arguments name, and gives that
/// command; or null if they asked for help or the version, which has then been printed.
[[nodiscard]] Result<Command*> parse_arguments(int argc, char** argv,
                                               std::span<const std::unique_ptr<Command>> commands,
                                               Invocation& invocation);

/// All that `parse_arguments` would take with these commands.
[[nodiscard]] Grammar grammar_of(std::span<const std::unique_ptr<Command>> commands);

} // namespace galley
