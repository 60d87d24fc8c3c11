// Values of registered types as XML:
//
//     <Ferry name="Ada" draught="2.5" ports="Dover,Calais\, north quay">
//       <engine cylinders="6"/>
//       <boats>
//         <Item seats="12"/>
//       </boats>
//     </Ferry>
//
// XML has only text, so the type says what each attribute is meant to be. What does not read as
// that stays a string, for `complete` to refuse in the words that it has for every syntax.
#pragma once

#include <galley/data/type.h>
#include <galley/data/xml.h>
#include <galley/data/xml_writer.h>

namespace galley {

/// The value of `type` at `value` as a document, whose root has the type's name. A value that would
/// not load again, such as NaN or one outside its field's range, is an error.
[[nodiscard]] Result<std::string> save_xml(const TypeInfo& type, const void* value);

/// Sets the value of `type` at `value` from a document. After an error it is untouched. With
/// `skip_unknown`, what the type has no field for is passed over, so that an older build of a game
/// opens the settings that a newer one saved.
[[nodiscard]] Result<void> load_xml(const TypeInfo& type, Bytes xml, void* value,
                                    bool skip_unknown = false);

/// The same for a declared type.
template <class T>
[[nodiscard]] Result<std::string> save_xml(const T& value) {
    return save_xml(type_of<T>(), &value);
}

template <class T>
[[nodiscard]] Result<T> load_xml(Bytes xml, bool skip_unknown = false) {
    T value = T();
    GALLEY_TRY(load_xml(type_of<T>(), xml, &value, skip_unknown));
    return value;
}

/// `element` as a node for `complete`, with positions. Each item of a list has its own.
///
/// What `type` has no field for, or all if it is null, is kept so that `write_xml_value` gives it
/// back: an attribute as a string, an element as an object, text under `#text`. A name that comes
/// again gets a suffix, as in `Point#2`. Children with one of the names `left_out` are the
/// caller's.
[[nodiscard]] Result<DataNode> read_xml_value(XmlNode element, const TypeInfo* type,
                                              XmlLocator& locator,
                                              std::span<const std::string_view> left_out = {});

/// The text of an attribute as a node for `complete`. `place` is where `spelling` starts, which is
/// the text as the file has it.
[[nodiscard]] DataNode read_xml_attribute(std::string_view text, const TypeInfo& type,
                                          Position place = {}, std::string_view spelling = {});

/// Writes `node` as the attributes and children of the element that `out` has just opened. `type`
/// may be null. A null or an empty reference is left out where `defaults`, the node that a reader
/// will start from, has the same; that too may be null.
void write_xml_value(XmlWriter& out, const DataNode& node, const TypeInfo* type,
                     const DataNode* defaults);

} // namespace galley
