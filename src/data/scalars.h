#pragma once

#include <galley/data/type_info.h>

namespace galley {

/// The double that reads as `value` does: 0.1 for 0.1f, not 0.10000000149. It narrows to `value`.
[[nodiscard]] double widen(float value);

/// The first word of the enum `type` for `value`, or null.
[[nodiscard]] const EnumValue* find_value(const TypeInfo& type, std::int64_t value);

/// The value of the enum `type` that is called `word`, or null.
[[nodiscard]] const EnumValue* find_word(const TypeInfo& type, std::string_view word);

} // namespace galley
