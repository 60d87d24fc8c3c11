#pragma once

#include "documents/text_file.h"

#include <galley/data/data_node.h>

namespace galley {

/// Reads JSON as people write it: RFC 8259 with `//` and `/* */` comments and trailing commas, in
/// any encoding that `decode_text` takes. A key that an object has twice is an error. A number with
/// a fraction or an exponent, or too large for 64 bits, is a float.
[[nodiscard]] Result<DataNode> read_json(Bytes bytes, const DocumentOptions& options = {});

/// `compact` has no white space. `indented` has a line for each value, but only one for a short
/// array of scalars. Neither ends in a newline; with one, `indented` is what `galley fmt` gives.
enum class JsonStyle : std::uint8_t { compact, indented };

/// `node` as strict JSON, whatever it holds. A float reads back as the same float. What JSON cannot
/// say is replaced: an infinity or NaN by null, and a byte that is not UTF-8 by U+FFFD.
[[nodiscard]] std::string write_json(const DataNode& node, JsonStyle style = JsonStyle::compact);

/// `node` as a file in canonical form. An infinity, which would come back as null, is an error.
[[nodiscard]] Result<Buffer> json_document(const DataNode& node);

} // namespace galley
