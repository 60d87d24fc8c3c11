#pragma once

#include <string>
#include <string_view>

namespace galley {

/// `text` in Normalization Form C, so that "é" is the same bytes however a system spelled it. Text
/// that is not UTF-8 stays as it is.
[[nodiscard]] std::string to_nfc(std::string_view text);

/// A key that is equal for texts that differ only in letter case or normalisation (Unicode's full
/// case folding, in NFC). In text that is not UTF-8, only A to Z are folded.
[[nodiscard]] std::string fold_case(std::string_view text);

/// How many bytes at the start of `text` are well-formed UTF-8.
[[nodiscard]] std::size_t valid_utf8_size(std::string_view text);

/// UTF-16 writes a character past U+FFFF as a high surrogate and then a low one.
[[nodiscard]] constexpr bool is_high_surrogate(char32_t unit) {
    return unit >= 0xD800 && unit <= 0xDBFF;
}
[[nodiscard]] constexpr bool is_low_surrogate(char32_t unit) {
    return unit >= 0xDC00 && unit <= 0xDFFF;
}
[[nodiscard]] constexpr char32_t join_surrogates(char32_t high, char32_t low) {
    return 0x10000 + ((high - 0xD800) << 10U) + (low - 0xDC00);
}

} // namespace galley
