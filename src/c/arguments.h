// Carries values across the C boundary, by the rules at the top of <galley/c/base.h>.

#pragma once

#include <galley/c/base.h>
#include <galley/core/bytes.h>
#include <galley/core/result.h>
#include <galley/core/type_code.h>
#include <galley/formats/geometry.h>

#include <algorithm>

namespace galley::c {

/// Nothing if it is null and has a size.
[[nodiscard]] std::optional<std::string_view> from_c(GalleyText text);

/// Whether it has no more than three letters.
[[nodiscard]] inline bool is_type(GalleyType type) {
    return type >> 24 == 0;
}

/// What `type` spells; `any_type` for none.
[[nodiscard]] TypeCode code_of(GalleyType type);

[[nodiscard]] GalleyText to_c(std::string_view text);
[[nodiscard]] GalleyBytes to_c(Bytes bytes);
[[nodiscard]] GalleyType to_c(TypeCode code);
[[nodiscard]] GalleyStatus to_c(ErrorCode code);
[[nodiscard]] inline GalleyBounds to_c(const Bounds& bounds) {
    return std::bit_cast<GalleyBounds>(bounds);
}
[[nodiscard]] inline GalleyTransform to_c(const Transform& transform) {
    return std::bit_cast<GalleyTransform>(transform);
}
[[nodiscard]] inline GalleyMatrix to_c(const Matrix4& matrix) {
    return std::bit_cast<GalleyMatrix>(matrix);
}

/// -1 for nothing.
[[nodiscard]] inline std::int32_t to_c(std::optional<std::uint32_t> index) {
    return index ? static_cast<std::int32_t>(*index) : -1;
}

/// A count that a format keeps in 32 bits, or an enumerator whose value C shares.
template <class T>
[[nodiscard]] constexpr std::uint32_t u32(T value) {
    return static_cast<std::uint32_t>(value);
}

/// Puts `message` into `error`, unless that is null, and gives `status`.
GalleyStatus report(GalleyError* error, GalleyStatus status, std::string_view message);
/// The same with the name of the status, or with no message for a success.
GalleyStatus report(GalleyError* error, GalleyStatus status);
/// The same for an error of the runtime's.
GalleyStatus report(GalleyError* error, const Error& cause);

/// The same for a result, which may be a success.
template <class T>
GalleyStatus report(GalleyError* error, const Result<T>& result) {
    return result ? report(error, GALLEY_OK) : report(error, result.error());
}

/// What a callback of the game's has reported. `subject` starts the message.
[[nodiscard]] Error error_from(GalleyStatus status, const GalleyError& error,
                               std::string_view subject);

/// Whether `size` can be that of some release's `T`, so that it cuts no field in two.
template <class T>
[[nodiscard]] bool is_size_of(std::uint32_t size) {
    return size != 0 && size % alignof(T) == 0;
}

/// Zeroes a result, and tells whether there is a place for one.
template <class T>
[[nodiscard]] bool clear(T* out, std::uint32_t size = sizeof(T)) {
    if (out == nullptr || !is_size_of<T>(size)) return false;
    std::memset(static_cast<void*>(out), 0, size);
    return true;
}

/// The same for a pointer.
template <class T>
[[nodiscard]] bool clear_handle(T** out) {
    if (out != nullptr) *out = nullptr;
    return out != nullptr;
}

/// Fills a result that `clear` has accepted.
template <class T>
GalleyStatus put(const T& value, T* out, std::uint32_t size = sizeof(T)) {
    std::memcpy(static_cast<void*>(out), static_cast<const void*>(&value),
                std::min<std::size_t>(size, sizeof(T)));
    return GALLEY_OK;
}

/// Reads the caller's struct into `into`, which is all zeros. Null gives the defaults.
template <class T>
[[nodiscard]] GalleyStatus take(const T* from, std::uint32_t size, T& into, GalleyError* error) {
    if (from == nullptr) return GALLEY_OK;
    if (!is_size_of<T>(size))
        return report(error, GALLEY_ERROR_ARGUMENT, "the size is not that of the struct");
    const Bytes bytes(reinterpret_cast<const std::uint8_t*>(from), size);
    const std::size_t known = std::min(bytes.size(), sizeof into);
    const Bytes unknown = bytes.subspan(known);
    if (std::ranges::any_of(unknown, [](std::uint8_t byte) { return byte != 0; })) {
        return report(error, GALLEY_ERROR_UNSUPPORTED,
                      "the struct sets a field that this version of the library lacks");
    }
    std::memcpy(&into, from, known);
    return GALLEY_OK;
}

/// Whether the caller's array is there, and has the places that are `needed`.
[[nodiscard]] inline GalleyStatus check_array(const void* first, std::uint64_t count,
                                              std::uint64_t needed = 0) {
    if (first == nullptr && count != 0) return GALLEY_ERROR_ARGUMENT;
    return count < needed ? GALLEY_ERROR_OUT_OF_RANGE : GALLEY_OK;
}

} // namespace galley::c

/// Returns `status` from the enclosing function, unless it is a success.
#define GALLEY_C_TRY(...)                                                                          \
    do {                                                                                           \
        if (const GalleyStatus galley_tried = (__VA_ARGS__); galley_tried != GALLEY_OK)            \
            return galley_tried;                                                                   \
    } while (false)
