#include <galley/data/xml_values.h>

#include <galley/core/text.h>
#include <galley_internal/data/xml_escapes.h>

#include "data/xml_values.h"

#include <algorithm>
#include <charconv>

namespace galley {
namespace {

using namespace xml_values;
using Kind = TypeInfo::Kind;

/// A node, with what a reader will know when it comes to it. The last two may be null.
struct Value {
    const DataNode& node;
    const TypeInfo* type;
    const DataNode* defaults;

    /// An optional that is null by default starts from its item's defaults.
    [[nodiscard]] Value unwrapped() const {
        if (!type || type->kind != Kind::optional) return *this;
        const bool starts_afresh = defaults && defaults->is_null();
        return {node, type->element, starts_afresh ? &type->element->defaults : defaults};
    }

    [[nodiscard]] Value member(const DataNode::Member& member) const {
        const FieldInfo* field = type ? type->field(member.key) : nullptr;
        return {member.value, field ? field->type : nullptr,
                defaults ? defaults->find(member.key) : nullptr};
    }

    [[nodiscard]] Value item(std::size_t index) const {
        const DataNode& item = node.items()[index];
        if (!type || !is_list(*type)) return {item, nullptr, nullptr};
        if (type->kind == Kind::vector) return {item, type->element, &type->element->defaults};
        const bool has_default = defaults && index < defaults->items().size();
        return {item, type->element, has_default ? &defaults->items()[index] : nullptr};
    }

    [[nodiscard]] bool goes_without_saying() const {
        const bool is_nothing =
            node.is_null() || (type && type->kind == Kind::asset && node.as_string() == "");
        return is_nothing && defaults && *defaults == node;
    }
};

bool is_scalar(const DataNode& node) {
    return !node.is_null() && !node.is_array() && !node.is_object();
}

/// A list of one empty string would read back as a list of none.
bool fits_an_attribute(const DataNode& node) {
    if (!node.is_array()) return is_scalar(node);
    const std::span<const DataNode> items = node.items();
    return std::ranges::all_of(items, is_scalar) &&
           !(items.size() == 1 && items[0].as_string() == "");
}

std::string scalar_text(const Value& value) {
    const auto& [node, type, defaults] = value.unwrapped();
    if (const auto text = node.as_string()) return std::string(*text);
    if (const auto flag = node.as_boolean()) return *flag ? "true" : "false";
    if (const auto integer = node.as_integer()) return concat(*integer);
    if (const auto integer = node.as_unsigned()) return concat(*integer);
    if (!type || type->size != sizeof(float)) return concat(*node.as_number());
    char digits[32];
    const auto narrow = static_cast<float>(*node.as_number());
    return {digits, std::to_chars(digits, std::end(digits), narrow).ptr};
}

std::string attribute_text(const Value& value) {
    if (!value.node.is_array()) return scalar_text(value);
    const Value list = value.unwrapped();
    std::string text;
    for (std::size_t i = 0; i < list.node.items().size(); ++i) {
        if (i != 0) text += ',';
        text += escape_list_item(scalar_text(list.item(i)));
    }
    return text;
}

void write_content(XmlWriter& out, const Value& value);

void write_element(XmlWriter& out, std::string_view name, const Value& value) {
    write_content(out.open(name), value);
    out.close();
}

void write_members(XmlWriter& out, const Value& object) {
    std::string nulls;
    for (const DataNode::Member& member : object.node.members()) {
        const Value value = object.member(member);
        if (member.key.starts_with(text_key) || value.goes_without_saying()) continue;
        if (member.value.is_null()) {
            nulls += concat(nulls.empty() ? "" : ",", member.key);
        } else if (fits_an_attribute(member.value)) {
            out.attribute(member.key, attribute_text(value));
        }
    }
    if (!nulls.empty()) out.attribute(nulls_attribute, nulls);

    for (const DataNode::Member& member : object.node.members()) {
        const std::string_view key = member.key;
        if (key.starts_with(text_key)) {
            out.text(member.value.as_string().value_or(""));
        } else if (!member.value.is_null() && !fits_an_attribute(member.value)) {
            write_element(out, key.substr(0, key.find(key_suffix)), object.member(member));
        }
    }
}

void write_content(XmlWriter& out, const Value& value) {
    const Value held = value.unwrapped();
    if (held.node.is_object()) return write_members(out, held);
    if (fits_an_attribute(held.node)) {
        out.attribute(value_attribute, attribute_text(held));
        return;
    }
    for (std::size_t i = 0; i < held.node.items().size(); ++i) {
        const Value item = held.item(i);
        write_element(out, item.node.is_null() ? null_element : item_element, item);
    }
}

} // namespace

void write_xml_value(XmlWriter& out, const DataNode& node, const TypeInfo* type,
                     const DataNode* defaults) {
    write_content(out, {node, type, defaults});
}

Result<std::string> save_xml(const TypeInfo& type, const void* value) {
    GALLEY_LET(const DataNode checked, complete(type, to_node(type, value)));
    XmlWriter out;
    write_element(out, type.name, {checked, &type, &type.defaults});
    return out.finish();
}

} // namespace galley
