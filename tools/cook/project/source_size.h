#pragma once

#include "cook/project/project.h"

namespace galley {

/// The refusal of a file that is past `limits.source_size`. Its message starts with `subject`.
[[nodiscard]] Error source_too_large(std::string_view subject, const Limits& limits);

} // namespace galley
