// Finds a project's extensions. Every program that opens a project gets them here, so no two can
// disagree about a file.

#pragma once

#include "cook/extensions/extensions.h"
#include "cook/extensions/probe.h"
#include "cook/project/project.h"

namespace galley {

/// Gives `project` its modules, plugins and schema files, as its file's `document` and its folder
/// have them. Only a mistake in `document` is an error: what cannot be loaded is an absence or a
/// warning of the project's.
[[nodiscard]] Result<void> load_extensions(const DataNode& document, Project& project);

/// Keeps what that has learnt of libraries. For the holder of the project's lock.
Result<void> keep_library_answers(const Project& project);

/// Whether `load_extensions` would now find something else.
[[nodiscard]] bool extensions_have_changed(const Project& project);

/// A number that is different once any of the files behind them is.
[[nodiscard]] std::uint64_t look_at_extensions(const Project& project);

/// For an editor: the libraries of the plugins in `user_plugins_folder`. What a cook gives depends
/// on the checkout alone, so one that adds a processor or a type is left out, with a warning.
[[nodiscard]] std::vector<Library> user_plugins(const Project& project,
                                                std::vector<Diagnostic>& warnings);

} // namespace galley
