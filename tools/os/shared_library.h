// Code that is loaded while a program runs. It is never unloaded: its threads, its handlers for
// exit and the pointers that it has given out would all dangle.

#pragma once

#include <galley/core/result.h>

#include <vector>

namespace galley {

/// How a shared library's name ends on this system.
extern const std::string_view library_suffix;

/// Loads the library at `path` with all that it links, and keeps its names from later ones. Gives
/// the address of `symbol`; null unless that very library defines it.
[[nodiscard]] Result<void*> load_library(const std::string& path, const char* symbol);

/// The paths of the libraries in this process, in the order in which they came.
[[nodiscard]] std::vector<std::string> loaded_libraries();

} // namespace galley
