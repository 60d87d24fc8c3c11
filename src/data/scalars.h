#pragma once

#include <galley/data/type_info.h>

namespace galley {

/// The double that reads as `value` does: 0.1 for 0.1f, not 0.10000000149. It narrows to `value`.
[[nodiscard]] double widen(float value);

/// Whether `value` is a whole number, and small enough that no digit was lost in reading it.
[[nodiscard]] bool is_whole(double value);

struct IntegerBounds {
    std::int64_t min;
    std::uint64_t max;
};

/// What the integer `type` can hold.
[[nodiscard]] IntegerBounds bounds_of(const TypeInfo& type);

/// The first word of the enum `type` for `value`, or null.
[[nodiscard]] const EnumValue* find_value(const TypeInfo& type, std::int64_t value);

/// The value of the enum `type` that is called `word`, or null.
[[nodiscard]] const EnumValue* find_word(const TypeInfo& type, std::string_view word);

} // namespace galley
