#pragma once

#include <string>
#include <string_view>

namespace galley {

/// `json`, which `read_json` accepts and `decode_text` has given, in the canonical layout and with
/// no final newline. Only white space and commas change: each value, key and comment is spelled as
/// it was.
[[nodiscard]] std::string lay_out_json(std::string_view json);

} // namespace galley
