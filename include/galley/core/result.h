#pragma once

#include <cassert>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace galley {

/// A place in a text file. Both numbers count from 1, columns in characters; 0 means unknown.
struct Position {
    std::uint32_t line = 0;
    std::uint32_t column = 0;

    friend bool operator==(Position, Position) = default;
};

/// What kind of thing went wrong, for callers that act on it.
enum class ErrorCode : std::uint8_t {
    invalid,     ///< the data or the argument is malformed
    not_found,   ///< there is no such file or asset
    wrong_type,  ///< the asset exists, as another type
    unsupported, ///< well-formed, but of a version or feature that this build lacks
    limit,       ///< past a documented limit
    io,          ///< the operating system refused
    pending,     ///< not ready yet; the caller will be run again
    cancelled,   ///< the user asked to stop
};

/// Why an operation failed. The message is a phrase in lower case, without a full stop.
struct Error {
    ErrorCode code = ErrorCode::invalid;
    std::string message;
    Position position = {};
};

/// A value, or the error that stands in its place. Asking for the one that is not there is a bug.
template <class T>
class [[nodiscard]] Result {
public:
    template <class U = T>
        requires std::is_convertible_v<U, T>
    Result(U&& value) : state_(std::in_place_index<0>, std::forward<U>(value)) {}
    Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

    explicit operator bool() const { return state_.index() == 0; }

    T& operator*() & { return std::get<0>(state_); }
    const T& operator*() const& { return std::get<0>(state_); }
    T&& operator*() && { return std::get<0>(std::move(state_)); }
    T* operator->() { return &**this; }
    const T* operator->() const { return &**this; }

    [[nodiscard]] const Error& error() const& { return std::get<1>(state_); }
    [[nodiscard]] Error&& error() && { return std::get<1>(std::move(state_)); }

private:
    std::variant<T, Error> state_;
};

/// Success, or an error. `return {};` succeeds.
template <>
class [[nodiscard]] Result<void> {
public:
    Result() = default;
    Result(Error error) : error_(std::move(error)) {}

    explicit operator bool() const { return !error_; }

    [[nodiscard]] const Error& error() const& { return error_.value(); }
    [[nodiscard]] Error&& error() && { return std::move(error_).value(); }

private:
    std::optional<Error> error_;
};

} // namespace galley

/// Returns the error of `result` from the enclosing function, if it has one.
#define GALLEY_TRY(...)                                                                            \
    do {                                                                                           \
        if (auto galley_tried = (__VA_ARGS__); !galley_tried)                                      \
            return std::move(galley_tried).error();                                                \
    } while (false)

/// `GALLEY_LET(const Buffer bytes, read_file(path));` declares or assigns the value, or returns the
/// error. It is several statements, so a branch that holds it needs braces.
#define GALLEY_LET(target, ...)                                                                    \
    GALLEY_LET_AS(GALLEY_JOIN(galley_let_, __LINE__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` is a declaration
#define GALLEY_LET_AS(result, target, ...)                                                         \
    auto result = (__VA_ARGS__);                                                                   \
    if (!result) return std::move(result).error();                                                 \
    target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define GALLEY_JOIN(a, b) GALLEY_JOIN_TOKENS(a, b)
#define GALLEY_JOIN_TOKENS(a, b) a##b
