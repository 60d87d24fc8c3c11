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

} // namespace galley
