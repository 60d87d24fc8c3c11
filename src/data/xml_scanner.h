// The fast lane of the parser, for what programs write: ASCII names, no space around `=`, and
// values and text with nothing to decode. It takes whole tags and texts for as long as it is sure
// of them, and knows no errors: at anything else it stops, the parser takes one step, and it goes
// on. Without Highway it takes nothing.
//
// It works on a window of the text that stays in the first-level cache. One SIMD pass marks, a bit
// a byte, where a name, a value and white space would end. The end of any token is then a load, a
// shift and a count of zeros, with no branch on its length and half the latency of a vector search.
// The window is a copy that ends in zeros, which end every token, so nothing checks bounds.
#pragma once

#include "data/xml_tree.h"

namespace galley::xml {

/// What the scanner keeps between two calls for one document.
struct Window {
    static constexpr std::size_t max_size = 4096;
    static constexpr std::size_t padding = 96;
    using Marks = std::uint8_t[(max_size + padding) / 8 + 8];

    Window() {} // leaves the arrays alone, even in an initialiser list

    std::size_t start = 0; ///< in the document's text
    std::size_t size = 0;
    std::size_t limit = 0; ///< from here on, a tag might be cut off; it is time to move the window
    alignas(64) std::uint8_t text[max_size + padding];
    Marks name_ends;
    Marks value_ends;
    Marks space_ends;
};

/// Adds to `tree` from `offset`, which is at the root's `<` or between two steps inside the root,
/// and gives the offset at which it stopped. It does not go past the root's end.
[[nodiscard]] std::size_t scan(Tree& tree, Window& window, std::size_t offset,
                               std::uint32_t max_nesting);

} // namespace galley::xml
