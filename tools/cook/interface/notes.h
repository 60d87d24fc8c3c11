#pragma once

#include <galley/core/diagnostic.h>

namespace galley {

/// A diagnostic with the first of `lines` as its message, and the others as notes.
[[nodiscard]] Diagnostic with_notes(std::string_view lines);

} // namespace galley
