// For those who change a value in the text of an XML document, and leave the rest as it is.
#pragma once

#include <string>
#include <string_view>

namespace galley {

/// `value` as `XmlWriter` spells it between two of `quote`, which is `"` or `'`.
[[nodiscard]] std::string escape_xml_value(std::string_view value, char quote = '"');

/// `item` as it is written in a comma-separated list, before the escapes of XML itself.
[[nodiscard]] std::string escape_list_item(std::string_view item);

} // namespace galley
