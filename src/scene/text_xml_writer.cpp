#include <galley_internal/scene/scene_tree.h>

#include <galley/data/xml_values.h>

#include "scene/text_keys.h"

namespace galley {
namespace {

using namespace text;

struct SceneWriter {
    XmlWriter& out;
    TypeFinder find_type;

    /// What amends a prefab's component must say its nulls, whatever the type's defaults are.
    void components(std::span<const DataNode> all, bool amend) const {
        for (const DataNode& component : all) {
            const DataNode* name = component.find(type_key_of(component));
            const TypeInfo* type = name ? find_type(name->as_string().value_or("")) : nullptr;
            write_xml_value(out.open("Component"), component, type,
                            type && !amend ? &type->defaults : nullptr);
            out.close();
        }
    }

    void open_folder(const DataNode& folder) const {
        DataNode keys = own_keys(folder);
        out.open("Folder").attribute("name", keys.remove("folder")->as_string().value_or(""));
        write_xml_value(out, keys, nullptr, nullptr);
    }

    void open_object(const DataNode& part, bool is_override) const {
        write_xml_value(out.open(is_override ? "Override" : "GameObject"), own_keys(part), nullptr,
                        nullptr);
        components(list_of(part, "components"), is_override || part.find("prefab"));
    }

    void part(const DataNode& node, bool is_override) const {
        const std::span<const DataNode> children = list_of(node, "children");
        const bool is_folder = !is_override && node.find("folder");
        const bool wraps = !is_folder && (!is_override || !children.empty());
        is_folder ? open_folder(node) : open_object(node, is_override);
        for (const DataNode& change : list_of(node, "overrides")) part(change, true);
        if (wraps) out.open("Children");
        for (const DataNode& child : children) part(child, false);
        if (wraps) out.close();
        out.close();
    }
};

} // namespace

Result<std::string> write_scene_xml(const SceneTree& tree, TypeFinder find_type) {
    XmlWriter out;
    const SceneWriter writer = {out, find_type};
    DataNode keys = own_keys(tree.root);
    keys.remove("version");
    keys.remove("$schema"); // means something only to JSON
    const DataNode preload = keys.remove("preload").value_or(DataNode());
    out.open(tree.kind == SceneKind::prefab ? "Prefab" : "Level").attribute("Version", "1.0");
    if (const std::optional<DataNode> name = keys.remove("name"))
        out.attribute("Name", name->as_string().value_or(""));
    write_xml_value(out, keys, nullptr, nullptr);

    if (const auto settings = list_of(tree.root, "settings"); !settings.empty()) {
        out.open("Settings");
        writer.components(settings, false);
        out.close();
    }
    for (const DataNode& path : preload.items())
        out.open("Preload").attribute("path", path.as_string().value_or("")).close();
    for (const DataNode& object : list_of(tree.root, "objects")) writer.part(object, false);
    return out.close().finish();
}

} // namespace galley
