#pragma once

#include "processors/shader/compiler/macros.h"

#include <galley/core/function_ref.h>

#include <variant>

namespace galley::shader {

/// The value of a macro that the compiler itself defines, or nothing for any other name.
using Predefined = FunctionRef<std::optional<std::int64_t>(std::string_view name)>;

/// Whether the expression holds that follows `line[0]`, which is an `if` or `elif`. It is reckoned
/// in 64-bit integers, in which a name that is no macro is 0.
[[nodiscard]] std::variant<bool, Fault> holds(Tokens line, Macros& macros, Predefined predefined);

} // namespace galley::shader
