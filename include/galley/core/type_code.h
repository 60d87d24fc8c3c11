#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string_view>

namespace galley {

/// The three letters that name a runtime type: `T2D`, `MSH`.
struct TypeCode {
    std::array<char, 3> letters = {};

    constexpr TypeCode() = default;
    constexpr TypeCode(const char (&text)[4]) : letters{text[0], text[1], text[2]} {}

    [[nodiscard]] constexpr std::string_view text() const { return {letters.data(), 3}; }

    friend auto operator<=>(const TypeCode&, const TypeCode&) = default;
};

/// In a reference: whatever type the asset has will do.
inline constexpr TypeCode any_type = "***";

/// When a game needs what an asset refers to.
enum class EdgeKind : std::uint8_t {
    hard,        ///< before the referrer can be used
    soft,        ///< on demand
    client_only, ///< as `hard`, but a server does without it
};

/// "hard", "soft" or "client_only".
[[nodiscard]] std::string_view name_of(EdgeKind kind);

} // namespace galley
