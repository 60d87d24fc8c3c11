#include <galley/data/xml_values.h>

#include <galley/core/text.h>
#include <galley_internal/data/read_options.h>

#include "data/versions.h"
#include "data/xml_values.h"

#include <algorithm>

namespace galley {
namespace {

using namespace xml_values;
using Names = std::span<const std::string_view>;

/// `name`, or if `object` has that, the name with a number that it has not.
std::string free_key(const DataNode& object, std::string_view name) {
    if (!object.find(name)) return std::string(name);
    return concat(name, key_suffix, object.members().size() + 1);
}

class ValueReader {
public:
    explicit ValueReader(XmlLocator& locator) : locator_(locator) {}

    Result<DataNode> read(XmlNode element, const TypeInfo* type, Names left_out = {}) {
        if (type) type = &without_optional(*type);
        const Position place = locator_.position(element);
        Result<DataNode> node = !type || type->kind == TypeInfo::Kind::structure
                                    ? members(element, type, left_out)
                                    : value(element, *type);
        if (node && node->position() == Position()) node->set_position(place);
        return node;
    }

private:
    DataNode attribute(XmlAttribute given, const TypeInfo& type) {
        return read_xml_attribute(given.value(), type, locator_.value_position(given),
                                  locator_.spelling(given));
    }

    Error mistake(XmlNode node, std::string message) {
        return {ErrorCode::invalid, std::move(message), locator_.position(node)};
    }

    const TypeInfo* written_version(XmlNode element, const TypeInfo* type);
    DataNode attributes(XmlNode element, const TypeInfo* type);
    Result<DataNode> members(XmlNode element, const TypeInfo* type, Names left_out);
    Result<DataNode> value(XmlNode element, const TypeInfo& type);
    Result<DataNode> items(XmlNode element, const TypeInfo& item_type);

    XmlLocator& locator_;
};

/// If there is no such version, `complete` will say so.
const TypeInfo* ValueReader::written_version(XmlNode element, const TypeInfo* type) {
    if (!type || !type->previous) return type;
    const std::optional<XmlAttribute> given = element.attribute(version_key);
    const TypeInfo* version =
        find_version(*type, given ? attribute(*given, type_of<std::uint32_t>()).as_number() : 1);
    return version ? version : type;
}

DataNode ValueReader::attributes(XmlNode element, const TypeInfo* type) {
    DataNode object = DataNode::object();
    for (const XmlAttribute given : element.attributes()) {
        const std::string_view name = given.name();
        const Position place = locator_.position(given);
        if (type && name == nulls_attribute) {
            const DataNode keys = attribute(given, type_of<std::vector<std::string>>());
            for (const DataNode& key : keys.items()) {
                if (element.attribute(*key.as_string())) continue;
                object.set(std::string(*key.as_string()), {}, key.position())
                    .set_position(key.position());
            }
            continue;
        }
        const FieldInfo* field = type ? type->field(name) : nullptr;
        const TypeInfo& fallback =
            type && name == version_key ? type_of<std::uint32_t>() : type_of<std::string>();
        object.set(std::string(name), attribute(given, field ? *field->type : fallback), place);
    }
    return object;
}

Result<DataNode> ValueReader::members(XmlNode element, const TypeInfo* type, Names left_out) {
    type = written_version(element, type);
    DataNode object = attributes(element, type);
    for (const XmlNode child : element.children()) {
        if (std::ranges::count(left_out, child.name()) != 0) continue;
        const Position place = locator_.position(child);
        if (!child.is_element()) {
            if (type) {
                return mistake(child, concat('<', element.name(),
                                             "> holds text; write its values as attributes"));
            }
            object.set(free_key(object, text_key), child.text(), place);
            continue;
        }
        const FieldInfo* field = type ? type->field(child.name()) : nullptr;
        if (field && object.find(child.name()))
            return mistake(child, concat('\'', child.name(), "' is given twice"));
        GALLEY_LET(DataNode node, read(child, field ? field->type : nullptr));
        object.set(free_key(object, child.name()), std::move(node), place);
    }
    return object;
}

/// What is no struct: `<mass value="2"/>`, `<mass>2</mass>`, or a list's items as elements.
Result<DataNode> ValueReader::value(XmlNode element, const TypeInfo& type) {
    const std::optional<XmlAttribute> given = element.attribute(value_attribute);
    const bool has_items = !element.elements().empty();
    if (element.attributes().count() > (given ? 1U : 0U) ||
        (given && !element.children().empty()) || (has_items && !is_list(type))) {
        return mistake(element, concat('<', element.name(), "> must hold ", allowed_values(type),
                                       is_list(type) ? ", in <Item> elements or" : ", as text or",
                                       " in the attribute 'value'"));
    }
    if (given) return attribute(*given, type);
    if (has_items) return items(element, *type.element);
    const auto children = element.children();
    const Position place = locator_.position(children.empty() ? element : *children.begin());
    return read_xml_attribute(element.text(), type, place);
}

Result<DataNode> ValueReader::items(XmlNode element, const TypeInfo& item_type) {
    DataNode list = DataNode::array();
    for (const XmlNode child : element.children()) {
        if (child.name() == null_element) {
            list.push_back({}).set_position(locator_.position(child));
        } else if (child.name() == item_element) {
            GALLEY_LET(DataNode item, read(child, &item_type));
            list.push_back(std::move(item));
        } else {
            return mistake(child, concat('<', element.name(), "> is a list, whose items are <",
                                         item_element, "> elements"));
        }
    }
    return list;
}

} // namespace

Result<DataNode> read_xml_value(XmlNode element, const TypeInfo* type, XmlLocator& locator,
                                Names left_out) {
    return ValueReader(locator).read(element, type, left_out);
}

Result<void> load_xml(const TypeInfo& type, Bytes xml, void* value, bool skip_unknown) {
    GALLEY_LET(const XmlDocument document, XmlDocument::parse_borrowed(xml));
    XmlLocator locator(document);
    const std::string_view name = document.root().name();
    if (!type.answers_to(name)) {
        return Error{ErrorCode::wrong_type,
                     concat("the root must be <", type.name, ">, not <", name, '>'),
                     locator.position(document.root())};
    }
    GALLEY_LET(const DataNode node, read_xml_value(document.root(), &type, locator));
    const auto resolve = [](const TypeInfo& reference, const DataNode& text) -> Result<DataNode> {
        if (reference.kind == TypeInfo::Kind::asset) return text;
        // With no world to ask, an entity is its id.
        return complete(reference, read_xml_attribute(*text.as_string(), type_of<std::uint32_t>()));
    };
    GALLEY_LET(const DataNode canonical,
               complete(type, node, {.keep_unknown = skip_unknown, .resolve = resolve}));
    assign(type, canonical, value);
    return {};
}

} // namespace galley
