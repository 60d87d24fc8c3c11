// One XML file of Tiled's, and what maps and tilesets have in common: attributes, colours,
// properties, images and objects. Each error has its place in this file.
#pragma once

#include "tile_map.h"

#include <galley/data/xml.h>
#include <galley/extension/processor.h>

namespace tiled {

using galley::Result;
using galley::XmlNode;

class Document {
public:
    /// For the map itself, `path` is empty. Otherwise the map names it at `named_at`.
    Document(galley::extension::Context& context, const galley::XmlDocument& xml,
             std::string path = {}, galley::Position named_at = {})
        : context_(context), locator_(xml), path_(std::move(path)), named_at_(named_at) {}

    /// Of the value of `attribute`, or else of `node`.
    [[nodiscard]] galley::Position position(XmlNode node, std::string_view attribute = {});
    [[nodiscard]] galley::Error error(XmlNode node, std::string message) {
        return {galley::ErrorCode::invalid, std::move(message), position(node)};
    }

    /// A `T` whose fields have the values of the attributes of their names. Other attributes are
    /// ignored, as the format asks.
    template <class T>
    [[nodiscard]] Result<T> attributes(XmlNode element,
                                       std::initializer_list<std::string_view> required = {}) {
        GALLEY_LET(const galley::DataNode given, fields(element, galley::type_of<T>(), required));
        return galley::from_node<T>(given);
    }

    /// One attribute, or `T()` if it is absent.
    template <class T>
    [[nodiscard]] Result<T> attribute(XmlNode element, std::string_view name) {
        if (!element.attribute(name)) return T();
        return galley::from_node<T>(value(element, name, galley::type_of<T>()), name);
    }

    [[nodiscard]] Result<std::uint32_t> color(XmlNode element, std::string_view name,
                                              std::uint32_t otherwise);

    /// The file that the attribute `source` names, as a path for the context.
    [[nodiscard]] std::string source(XmlNode element);

    /// Each is empty if `owner` has none.
    [[nodiscard]] Result<std::vector<Property>> properties(XmlNode owner);
    [[nodiscard]] Result<Image> image(XmlNode owner);

    [[nodiscard]] Result<Object> object(XmlNode element);

private:
    [[nodiscard]] galley::DataNode value(XmlNode element, std::string_view name,
                                         const galley::TypeInfo& type);
    [[nodiscard]] Result<galley::DataNode> fields(XmlNode element, const galley::TypeInfo& type,
                                                  std::initializer_list<std::string_view> required);
    [[nodiscard]] Result<double> number(XmlNode property, std::string_view type);
    [[nodiscard]] Result<std::vector<std::array<float, 2>>> points(XmlNode element);
    void warn(galley::Position where, std::string message);

    galley::extension::Context& context_;
    galley::XmlLocator locator_;
    std::string path_;
    galley::Position named_at_;
};

/// The attribute's value, or nothing.
[[nodiscard]] std::string_view text_of(XmlNode element, std::string_view attribute);

/// The elements called `name` in `parent`, if there is a parent.
[[nodiscard]] std::vector<XmlNode> elements_of(std::optional<XmlNode> parent,
                                               std::string_view name);

} // namespace tiled
