// The tokens of HLSL and GLSL, as C's preprocessor sees them.

#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

#include <memory>

namespace galley::shader {

/// One token. Its text belongs to the file or to the preprocessor that made it.
struct Token {
    enum class Kind : std::uint8_t {
        word,
        number,
        string, ///< with its quotes
        symbol,
        directive, ///< a whole line that is left for the compiler, such as `#version 450`
    };

    std::string_view text;
    Position position = {};
    std::uint32_t file = 0; ///< 0 is the source itself
    Kind kind = Kind::symbol;
    bool starts_line = false;
    bool follows_space = false;
    bool is_inert = false; ///< it names the macro that it came from, and is never expanded

    friend bool operator==(const Token& token, std::string_view word) { return token.text == word; }
};

/// Some tokens in a row.
using Tokens = std::span<const Token>;

/// A text without its comments and continued lines.
struct TokenizedText {
    std::unique_ptr<const std::string> characters; ///< what the tokens point into
    std::vector<Token> tokens;
    std::optional<Position> open_comment; ///< where one starts that has no end
};

/// `bytes` as UTF-8 with `\n` for line ends. If they are in some code page, as the comments of old
/// shaders are, what is not ASCII becomes `?`.
[[nodiscard]] Result<std::string> decode_shader(Bytes bytes);

/// Takes any UTF-8 with `\n` for line ends: what is no token of the languages becomes a symbol.
[[nodiscard]] TokenizedText tokenize(std::string_view text, std::uint32_t file = 0);

/// The tokens up to the end of the first one's line.
[[nodiscard]] Tokens first_line(Tokens tokens);

/// The tokens' text, with one space where they had any.
[[nodiscard]] std::string spelled(Tokens tokens);

/// The name in `"name"` or `<name>`, if `tokens` start with either.
[[nodiscard]] std::optional<std::string> included_name(Tokens tokens);

/// Whether `text` could name a macro.
[[nodiscard]] bool is_identifier(std::string_view text);

} // namespace galley::shader
