#pragma once

#include <galley/core/result.h>

#include <gtest/gtest.h>

#include <stdexcept>

namespace galley {

/// The value of `result`. An error ends the test, with its message.
template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error(std::move(result).error().message);
    if constexpr (!std::is_void_v<T>) return *std::move(result);
}

/// For `EXPECT_TRUE`: whether `text` holds `part`.
inline testing::AssertionResult mentions(std::string_view text, std::string_view part) {
    if (text.find(part) != text.npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
}

/// For `EXPECT_TRUE`: whether `result` is an error whose message holds `part`.
template <class T>
testing::AssertionResult fails_with(const Result<T>& result, std::string_view part) {
    if (result) return testing::AssertionFailure() << "it succeeded";
    return mentions(result.error().message, part);
}

} // namespace galley
