#pragma once

#include "cook/host/loaded_library.h"

#include <galley/scene/systems.h>

namespace galley {

/// The systems of `library`, for a schedule. They know components by their names in `types`, which
/// must outlive them. An error names a type that a system declares and `types` lacks.
[[nodiscard]] Result<std::vector<System>> systems_of(const LoadedLibrary& library,
                                                     const TypeRegistry& types);

} // namespace galley
