// Finding the references that a move would break, and the text that mends them.

#pragma once

#include "cook/edits/consequences.h"
#include "documents/text_edit.h"

namespace galley {

/// A project on either side of a move. Whichever side is not the present is supposed.
struct Sides {
    Relocation relocation;
    const Plan& before;
    const SourceTree& after;
    bool already_moved = false;
    bool sidecar_stayed = false;            ///< whether a file was moved without its sidecar
    Severity of_breakage = Severity::error; ///< for a reference that cannot be rewritten
    AddressChanges addresses = {};
};

/// What one file needs.
struct Mending {
    Buffer before = {};
    Buffer after = {};
    std::vector<TextEdit> edits = {}; ///< empty if it stays as it is
    std::vector<Diagnostic> diagnostics = {};
};

/// The paths in `source`, one of `sides.before`, if its handler can list them.
[[nodiscard]] Mending mend_source(const Sides& sides, const Source& source);

/// The patterns in the project file.
[[nodiscard]] Result<Mending> mend_project_file(const Sides& sides);

/// The patterns in `sidecar`, one of `sides.before`.
[[nodiscard]] Mending mend_sidecar(const Sides& sides, const SourceFile& sidecar);

/// The warning for a file whose references are unknown, since reading it gave `error`.
[[nodiscard]] Diagnostic unchecked(const SourceFile& file, const Error& error);

/// One for each `depends` pattern that, though mended, would lose a file that it matches now.
[[nodiscard]] std::vector<Diagnostic> check_depends(const Sides& sides);

/// One for each path that the last cook of a plugin's or a module's source used, and that breaks.
[[nodiscard]] std::vector<Diagnostic> check_recorded_paths(const Sides& sides);

} // namespace galley
