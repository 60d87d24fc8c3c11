// Raw memory for values of a type that is known only at run time.
#pragma once

#include <galley/data/type_info.h>

#include <new>

namespace galley {

/// Room for `count` values, none of them constructed.
[[nodiscard]] inline void* allocate_values(const TypeInfo& type, std::size_t count) {
    return ::operator new(type.size * count, std::align_val_t{type.alignment});
}

inline void free_values(const TypeInfo& type, void* values) {
    ::operator delete(values, std::align_val_t{type.alignment});
}

[[nodiscard]] inline void* advanced(void* start, std::size_t bytes) {
    return static_cast<std::uint8_t*>(start) + bytes;
}

[[nodiscard]] inline const void* advanced(const void* start, std::size_t bytes) {
    return static_cast<const std::uint8_t*>(start) + bytes;
}

} // namespace galley
