// XML into the tree of a scene. Only the elements are checked here; `load_scene` checks the values.
#include <galley_internal/scene/scene_tree.h>

#include <galley/core/text.h>
#include <galley/data/xml_values.h>

#include "scene/text_keys.h"

#include <algorithm>

namespace galley {
namespace {

using namespace text;
using Names = std::span<const std::string_view>;

/// The elements of the structure that each may hold.
constexpr std::string_view in_root[] = {"GameObject", "Folder", "Settings", "Preload"};
constexpr std::string_view in_object[] = {"Component", "Children", "Override"};
constexpr std::string_view in_override[] = {"Component", "Children"};
constexpr std::string_view in_folder[] = {"GameObject", "Folder", "Children"};
constexpr std::string_view in_children[] = {"GameObject", "Folder"};
constexpr std::string_view in_settings[] = {"Component"};

bool is_among(Names names, XmlNode node) {
    return std::ranges::count(names, node.name()) != 0;
}

/// The structure inside one element, without the wrappers.
struct Contents {
    std::vector<XmlNode> components, preloads, overrides, objects;
};

class SceneReader {
public:
    SceneReader(const XmlDocument& document, TypeFinder find_type)
        : locator_(document), find_type_(find_type) {}

    Result<SceneTree> read(XmlNode root);

private:
    /// A part that has its place in the tree, and is yet to be read. So nothing recurses.
    struct Waiting {
        XmlNode element;
        DataNode* part;
    };

    Error mistake(XmlNode node, std::string message) {
        return {ErrorCode::invalid, std::move(message), locator_.position(node)};
    }

    Result<void> fill(XmlNode element, DataNode& part);
    Result<void> fill_lists(XmlNode element, DataNode& part, Names allowed);
    Result<void> sort_out(XmlNode element, Names allowed, Contents& contents);
    Result<void> unwrap(XmlNode wrapper, Names allowed, std::vector<XmlNode>& items);
    Result<void> append(DataNode& part, std::string_view key, XmlNode element, DataNode item);
    Result<DataNode> component(XmlNode element);
    Result<DataNode> preload(XmlNode element);

    XmlLocator locator_;
    TypeFinder find_type_;
    std::vector<Waiting> waiting_;
};

Result<DataNode> SceneReader::component(XmlNode element) {
    std::optional<XmlAttribute> name = element.attribute("_type");
    if (!name) name = element.attribute("type");
    const TypeInfo* type = name ? find_type_(name->value()) : nullptr;
    if (type && type->kind != TypeInfo::Kind::structure) type = nullptr;
    return read_xml_value(element, type, locator_);
}

Result<DataNode> SceneReader::preload(XmlNode element) {
    const std::optional<XmlAttribute> path = element.attribute("path");
    if (!path || element.attributes().count() != 1 || !element.children().empty())
        return mistake(element, "a <Preload> has a 'path' and nothing else");
    return read_xml_attribute(path->value(), type_of<std::string>(),
                              locator_.value_position(*path));
}

Result<void> SceneReader::unwrap(XmlNode wrapper, Names allowed, std::vector<XmlNode>& items) {
    if (!wrapper.attributes().empty())
        return mistake(wrapper, concat('<', wrapper.name(), "> takes no attributes"));
    for (const XmlNode child : wrapper.children()) {
        if (!is_among(allowed, child)) {
            const std::string found = child.is_element() ? concat('<', child.name(), '>') : "text";
            return mistake(child, concat('<', wrapper.name(), "> holds <", allowed[0],
                                         "> elements, not ", found));
        }
        items.push_back(child);
    }
    return {};
}

Result<void> SceneReader::sort_out(XmlNode element, Names allowed, Contents& contents) {
    for (const XmlNode child : element.elements()) {
        const std::string_view name = child.name();
        if (!is_among(allowed, child)) {
            if (!is_among(structure_elements, child)) continue;
            return mistake(child,
                           concat("a <", element.name(), "> cannot hold a <", name, '>',
                                  is_among(in_children, child) ? "; put it in <Children>" : ""));
        }
        if (name == "Component") contents.components.push_back(child);
        if (name == "Preload") contents.preloads.push_back(child);
        if (name == "Override") contents.overrides.push_back(child);
        if (is_among(in_children, child)) contents.objects.push_back(child);
        if (name == "Children") GALLEY_TRY(unwrap(child, in_children, contents.objects));
        if (name == "Settings") GALLEY_TRY(unwrap(child, in_settings, contents.components));
    }
    return {};
}

Result<void> SceneReader::append(DataNode& part, std::string_view key, XmlNode element,
                                 DataNode item) {
    DataNode* list = part.find(key);
    if (!list) {
        const Position place = locator_.position(element);
        list = &part.set(std::string(key), DataNode::array(), place);
        list->set_position(place);
    }
    if (!list->is_array()) return mistake(element, concat('\'', key, "' is given twice"));
    list->push_back(std::move(item));
    return {};
}

Result<void> SceneReader::fill_lists(XmlNode element, DataNode& part, Names allowed) {
    const bool is_root = allowed.data() == in_root;
    Contents contents;
    GALLEY_TRY(sort_out(element, allowed, contents));
    for (const XmlNode child : contents.components) {
        GALLEY_LET(DataNode node, component(child));
        GALLEY_TRY(append(part, is_root ? "settings" : "components", child, std::move(node)));
    }
    for (const XmlNode child : contents.preloads) {
        GALLEY_LET(DataNode path, preload(child));
        GALLEY_TRY(append(part, "preload", child, std::move(path)));
    }

    // All the places are made before any is noted, so that none moves while it waits.
    const std::string_view objects_key = is_root ? "objects" : "children";
    for (const XmlNode child : contents.overrides) GALLEY_TRY(append(part, "overrides", child, {}));
    for (const XmlNode child : contents.objects) GALLEY_TRY(append(part, objects_key, child, {}));
    const auto wait_for = [&](std::span<const XmlNode> elements, std::string_view key) {
        const std::span<DataNode> places = list_of(part, key).last(elements.size());
        for (std::size_t i = places.size(); i > 0; --i)
            waiting_.push_back({elements[i - 1], &places[i - 1]});
    };
    wait_for(contents.objects, objects_key);
    wait_for(contents.overrides, "overrides");
    return {};
}

Result<void> SceneReader::fill(XmlNode element, DataNode& part) {
    if (element.name() == "Folder") {
        GALLEY_LET(part,
                   read_xml_value(element, &type_of<FolderKeys>(), locator_, structure_elements));
        part.set("folder", part.remove("name").value_or(""), part.position());
        return fill_lists(element, part, in_folder);
    }
    const bool is_override = element.name() == "Override";
    const TypeInfo& keys = is_override ? type_of<OverrideKeys>() : type_of<ObjectKeys>();
    GALLEY_LET(part, read_xml_value(element, &keys, locator_, structure_elements));
    return fill_lists(element, part, is_override ? Names(in_override) : Names(in_object));
}

Result<SceneTree> SceneReader::read(XmlNode root) {
    if (root.name() != "Prefab" && root.name() != "Level") {
        return Error{ErrorCode::wrong_type,
                     concat("the root must be <Prefab> or <Level>, not <", root.name(), '>'),
                     locator_.position(root)};
    }
    SceneTree tree = {root.name() == "Prefab" ? SceneKind::prefab : SceneKind::level};
    GALLEY_LET(tree.root,
               read_xml_value(root, &type_of<DocumentKeys>(), locator_, structure_elements));
    GALLEY_TRY(fill_lists(root, tree.root, in_root));
    while (!waiting_.empty()) {
        const Waiting next = waiting_.back();
        waiting_.pop_back();
        GALLEY_TRY(fill(next.element, *next.part));
    }
    return tree;
}

} // namespace

Result<SceneTree> read_scene_xml(const XmlDocument& xml, TypeFinder find_type) {
    return SceneReader(xml, find_type).read(xml.root());
}

} // namespace galley
