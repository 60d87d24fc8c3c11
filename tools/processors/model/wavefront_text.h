// The statements of OBJ and MTL files: a keyword, and what follows on its line.

#pragma once

#include <galley/core/result.h>
#include <galley/formats/geometry.h>

#include <vector>

namespace galley {

/// `text` without white space at either end.
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// Its views point into the text.
struct Statement {
    std::string_view keyword;
    std::string_view rest; ///< trimmed. A name may hold `#`, so a comment is still there

    /// Takes the next word off `rest`; empty at the end, or at a comment.
    std::string_view take_word();

    /// Takes the next word if it is a finite number, whose decimal mark may be a comma.
    std::optional<float> take_number();
};

/// Takes the next statement off `text`, which is from `decode_text`. A line that ends in a
/// backslash goes on in the next.
[[nodiscard]] std::optional<Statement> take_statement(std::string_view& text);

/// The files that a `mtllib` names. A name may hold spaces, unless each word ends in `.mtl`.
[[nodiscard]] std::vector<std::string_view> libraries_of(Statement mtllib);

/// A statement such as `map_Kd -s 2 2 bricks.png`.
struct WavefrontMap {
    std::string_view path;
    Float2 offset = {0, 0};
    Float2 scale = {1, 1};
    float strength = 1; ///< of a bump
    bool clamps = false;
};

/// Nothing if `statement` names no image.
[[nodiscard]] std::optional<WavefrontMap> map_of(Statement statement);

} // namespace galley
