#include "document.h"

#include <galley/core/text.h>
#include <galley/data/xml_values.h>

#include <charconv>
#include <cmath>

namespace tiled {

using galley::concat;
using galley::Error;
using galley::ErrorCode;

std::string_view text_of(XmlNode element, std::string_view attribute) {
    const std::optional<galley::XmlAttribute> found = element.attribute(attribute);
    return found ? found->value() : "";
}

std::vector<XmlNode> elements_of(std::optional<XmlNode> parent, std::string_view name) {
    std::vector<XmlNode> found;
    if (!parent) return found;
    for (const XmlNode child : parent->elements()) {
        if (child.name() == name) found.push_back(child);
    }
    return found;
}

galley::Position Document::position(XmlNode node, std::string_view attribute) {
    const std::optional<galley::XmlAttribute> found = node.attribute(attribute);
    return found ? locator_.value_position(*found) : locator_.position(node);
}

void Document::warn(galley::Position where, std::string message) {
    context_.report({galley::Severity::warning, path_, where, std::move(message)});
}

galley::DataNode Document::value(XmlNode element, std::string_view name,
                                 const galley::TypeInfo& type) {
    return galley::read_xml_attribute(text_of(element, name), type, position(element, name));
}

Result<galley::DataNode> Document::fields(XmlNode element, const galley::TypeInfo& type,
                                          std::initializer_list<std::string_view> required) {
    for (const std::string_view name : required) {
        if (!element.attribute(name))
            return error(element, concat('<', element.name(), "> needs '", name, '\''));
    }
    galley::DataNode given = galley::DataNode::object();
    for (const galley::FieldInfo& field : type.fields) {
        if (field.type->defaults.is_object() || field.type->defaults.is_array()) continue;
        // Tiled 1.9 alone writes `class` for objects and tiles; all other versions write `type`.
        const bool is_type = field.name == "class" && !element.attribute("class");
        const std::string_view name = is_type ? std::string_view("type") : field.name;
        if (element.attribute(name)) given.set(field.name, value(element, name, *field.type));
    }
    return given;
}

Result<std::uint32_t> Document::color(XmlNode element, std::string_view name,
                                      std::uint32_t otherwise) {
    const std::string_view text = text_of(element, name);
    if (text.empty()) return otherwise;
    const std::string_view digits = text.substr(text.starts_with('#') ? 1 : 0);
    const char* const begin = digits.data();
    const char* const end = begin + digits.size();
    std::uint32_t argb = 0;
    if (std::from_chars(begin, end, argb, 16).ptr == end) {
        if (digits.size() == 8) return argb;
        if (digits.size() == 6) return argb | 0xFF000000;
    }
    return Error{ErrorCode::invalid, concat('\'', text, "' is neither #RRGGBB nor #AARRGGBB"),
                 position(element, name)};
}

std::string Document::source(XmlNode element) {
    const std::string_view folder = std::string_view(path_).substr(0, path_.rfind('/') + 1);
    std::string path = concat(folder, text_of(element, "source"));
    const std::optional<galley::extension::Found> found = context_.find(path);
    if (found && !found->exact)
        warn(position(element, "source"), concat("there is no ", path, "; using ", found->path));
    return found ? found->path : path;
}

Result<double> Document::number(XmlNode property, std::string_view type) {
    const auto widen = [](auto narrow) -> Result<double> {
        if (!narrow) return narrow.error();
        return static_cast<double>(*narrow);
    };
    if (type == "string" || type == "file") return 0.0;
    if (type == "float") return attribute<double>(property, "value");
    if (type == "int" || type == "object") return widen(attribute<std::int32_t>(property, "value"));
    if (type == "bool") return widen(attribute<bool>(property, "value"));
    if (type == "color") return widen(color(property, "value", 0));
    return Error{ErrorCode::unsupported, concat("a property cannot have the type '", type, '\''),
                 position(property, "type")};
}

Result<std::vector<Property>> Document::properties(XmlNode owner) {
    std::vector<Property> all;
    for (const XmlNode element : elements_of(owner.element("properties"), "property")) {
        GALLEY_LET(Property property, attributes<Property>(element, {"name"}));
        if (property.type == "class") {
            GALLEY_LET(std::vector<Property> members, properties(element));
            for (Property& member : members) {
                member.name = concat(property.name, '.', member.name);
                all.push_back(std::move(member));
            }
            continue;
        }
        // A string of several lines is written as the element's text.
        property.text = element.attribute("value") ? text_of(element, "value") : element.text();
        GALLEY_LET(property.number, number(element, property.type));
        all.push_back(std::move(property));
    }
    return all;
}

Result<Image> Document::image(XmlNode owner) {
    const std::optional<XmlNode> element = owner.element("image");
    if (!element) return Image();
    if (element->element("data"))
        return error(*element, "an embedded image is not supported; save it as a file");
    if (text_of(*element, "source").empty()) return Image();
    if (element->attribute("trans"))
        warn(position(*element, "trans"), "a transparent colour is ignored; give the image alpha");

    // The cook checks each edge, but can point only into the map.
    const std::string path = source(*element);
    const galley::Position here = position(*element, "source");
    if (!path_.empty() && !context_.find(path))
        return Error{ErrorCode::not_found, concat("there is no ", text_of(*element, "source")),
                     here};

    // Whatever the image's own role is, tiles need their exact pixels.
    GALLEY_LET(Image image, attributes<Image>(*element));
    GALLEY_LET(image.texture.address,
               context_.refer({path, "role/sprite", path_.empty() ? here : named_at_},
                              galley::TextureView::type().code, galley::EdgeKind::client_only));
    return image;
}

Result<std::vector<std::array<float, 2>>> Document::points(XmlNode element) {
    const std::string_view text = text_of(element, "points");
    const char* at = text.data();
    const char* const end = at + text.size();
    const auto take = [&](float& number, char separator) {
        while (at != end && *at == ' ') ++at;
        const auto [next, failure] = std::from_chars(at, end, number);
        at = next == end ? end : next + 1;
        return failure == std::errc() && std::isfinite(number) &&
               (next == end || *next == separator);
    };

    std::vector<std::array<float, 2>> all;
    while (std::any_of(at, end, [](char c) { return c != ' '; })) {
        auto& [x, y] = all.emplace_back();
        if (take(x, ',') && take(y, ' ')) continue;
        return Error{ErrorCode::invalid, concat("point ", all.size(), " is not of the form x,y"),
                     position(element, "points")};
    }
    return all;
}

Result<Object> Document::object(XmlNode element) {
    if (element.attribute("template")) {
        return Error{ErrorCode::unsupported,
                     "object templates are not supported\nin Tiled, detach the object from it",
                     position(element, "template")};
    }
    GALLEY_LET(Object object, attributes<Object>(element));
    GALLEY_LET(object.properties, properties(element));
    if (object.tile != 0) object.shape = Shape::tile;
    for (const XmlNode child : element.elements()) {
        if (child.name() == "properties") continue;
        const Result<Shape> shape = galley::from_node<Shape>(std::string(child.name()));
        if (!shape) return error(child, concat('<', child.name(), "> is no known shape"));
        object.shape = *shape;
        object.text = child.text();
        GALLEY_LET(object.points, points(child));
    }
    return object;
}

} // namespace tiled
