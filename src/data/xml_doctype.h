// A DOCTYPE is checked for its syntax and otherwise skipped; nothing outside the file is read. Yet
// XML lets one change the content, in three ways, and each is refused where it would take effect:
// an entity where it is used, an attribute's default where the attribute is left out, and an
// attribute's type where the value has spaces that the type would drop.
#pragma once

#include "data/xml_cursor.h"

#include <map>

namespace galley::xml {

/// What an `<!ATTLIST` says of one attribute.
struct AttributeRule {
    bool has_default = false;
    bool drops_spaces = false;
};

/// The same for all attributes of one element, by name.
struct AttributeRules {
    std::map<std::string_view, AttributeRule> by_name;
    std::size_t defaults = 0;
};

/// By the name of the element.
using ElementRules = std::map<std::string_view, AttributeRules>;

/// Starts at `<!DOCTYPE`, adds to `rules`, and gives the text from the root's name to the `>`.
[[nodiscard]] Result<std::string_view> read_doctype(Cursor& in, ElementRules& rules);

} // namespace galley::xml
