// What a project's command leaves behind besides its output.

#pragma once

#include <galley/core/diagnostic.h>

namespace galley {

/// The prerequisites in a depfile, which has rules of Make as a compiler's `-MD` writes them.
[[nodiscard]] Result<std::vector<std::string>> read_depfile(std::string_view text);

/// The line `file:line:column: warning: text` or `file(line,column): error X1: text` as a
/// diagnostic; nothing for any other. The place may be partial, or absent.
[[nodiscard]] std::optional<Diagnostic> read_diagnostic(std::string_view line);

} // namespace galley
