#pragma once

#include "documents/text_file.h"

#include <galley/data/data_node.h>

namespace galley {

/// Reads TOML 1.0, in any encoding that `decode_text` takes, into an object with its keys in the
/// order of the source. Dates and times become strings in the form of RFC 3339. It nests at most
/// 1,024 deep, whatever `options` allow.
[[nodiscard]] Result<DataNode> read_toml(Bytes bytes, const DocumentOptions& options = {});

/// The size of the string that `text` starts with, quotes included, or of what there is of it.
[[nodiscard]] std::size_t toml_string_size(std::string_view text);

/// `text` as a TOML string or quoted key. A byte that is not UTF-8 becomes U+FFFD.
[[nodiscard]] std::string quote_toml(std::string_view text);

} // namespace galley
