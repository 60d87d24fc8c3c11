// A project's command reads files by itself, and says which only afterwards. So its output is taken
// only if none of them changed while it ran.

#pragma once

#include "cook/cook_state.h"

namespace galley {

/// What a run has depended on, besides its source and its settings.
struct CommandInputs {
    FunctionRef<void(const std::string& name)> note_tool; ///< see external_tools.h
    Context& context; ///< is asked to `read` what lies in a mount, and told the diagnostics
};

/// `Context::run_command` for `source`, whose content has `hash`.
[[nodiscard]] Result<Buffer> run_command(CookState& cook, const SourceFile& source,
                                         const Digest& hash, const CommandCall& call,
                                         const CommandInputs& inputs);

} // namespace galley
