// The names that the reader and the writer of XML values agree on.
#pragma once

#include <galley/data/type_info.h>

namespace galley::xml_values {

inline constexpr std::string_view item_element = "Item";
inline constexpr std::string_view null_element = "Null";     ///< an item that is null
inline constexpr std::string_view value_attribute = "value"; ///< of an element that is no struct
inline constexpr std::string_view nulls_attribute = "_null"; ///< lists the fields that are null

/// No XML name has a `#`, so it can mark what is not an attribute or the first of its name.
inline constexpr char key_suffix = '#';
inline constexpr std::string_view text_key = "#text";

/// An optional is written as its value is.
[[nodiscard]] inline const TypeInfo& without_optional(const TypeInfo& type) {
    return *(type.kind == TypeInfo::Kind::optional ? type.element : &type);
}

[[nodiscard]] inline bool is_list(const TypeInfo& type) {
    return type.kind == TypeInfo::Kind::vector || type.kind == TypeInfo::Kind::array;
}

} // namespace galley::xml_values
