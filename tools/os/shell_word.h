#pragma once

#include <string>
#include <string_view>

namespace galley {

/// `text` as one word of a POSIX shell's, in which nothing is expanded. It has quotes only if it
/// may need them, so it also suits a command that a person is to copy.
[[nodiscard]] std::string shell_word(std::string_view text);

} // namespace galley
