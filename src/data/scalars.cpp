#include "data/scalars.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace galley {

double widen(float value) {
    char digits[32];
    const char* end = std::to_chars(digits, std::end(digits), value).ptr;
    double wide = value;
    std::from_chars(digits, end, wide);
    // Rounding twice, to a double and then to a float, misses for 7.038531e-26.
    return static_cast<float>(wide) == value ? wide : value;
}

bool is_whole(double value) {
    return std::abs(value) < 0x1p53 && std::trunc(value) == value;
}

IntegerBounds bounds_of(const TypeInfo& type) {
    const std::uint64_t ones = ~std::uint64_t{0} >> (64 - 8 * type.size);
    if (type.kind == TypeInfo::Kind::unsigned_integer) return {0, ones};
    return {-static_cast<std::int64_t>(ones / 2) - 1, ones / 2};
}

const EnumValue* find_value(const TypeInfo& type, std::int64_t value) {
    const auto found = std::ranges::find(type.values, value, &EnumValue::value);
    return found == type.values.end() ? nullptr : &*found;
}

const EnumValue* find_word(const TypeInfo& type, std::string_view word) {
    const auto found = std::ranges::find(type.values, word, &EnumValue::name);
    return found == type.values.end() ? nullptr : &*found;
}

} // namespace galley
