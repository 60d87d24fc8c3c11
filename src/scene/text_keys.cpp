#include "scene/text_keys.h"

#include <galley_internal/scene/scene_tree.h>

namespace galley::text {

void describe(StructType<Nested>& /*type*/) {}

void describe(StructType<DocumentKeys>& type) {
    type.name("the document")
        .field("version", &DocumentKeys::version, {}, {.min = 1})
        .formerly("Version") // as XML has them
        .field("name", &DocumentKeys::name, {})
        .formerly("Name")
        .field("preload", &DocumentKeys::preload, {})
        .field("settings", &DocumentKeys::settings, {})
        .field("objects", &DocumentKeys::objects, {});
}

void describe(StructType<ObjectKeys>& type) {
    type.name("an object")
        .field("name", &PartKeys::name, {})
        .field("id", &PartKeys::id, {})
        .field("prefab", &PartKeys::prefab, {})
        .field("isActive", &PartKeys::active, {})
        .field("tags", &PartKeys::tags, {})
        .field("editorOnly", &PartKeys::editor_only, {})
        .field("remove", &PartKeys::remove, {})
        .field("components", &PartKeys::components, {})
        .field("overrides", &PartKeys::overrides, {})
        .field("children", &PartKeys::children, {});
}

void describe(StructType<FolderKeys>& type) {
    type.name("a folder")
        .field("folder", &PartKeys::name, {})
        .field("isActive", &PartKeys::active, {})
        .field("editorOnly", &PartKeys::editor_only, {})
        .field("children", &PartKeys::children, {});
}

void describe(StructType<OverrideKeys>& type) {
    type.name("an override")
        .field("target", &PartKeys::target, {})
        .field("deleted", &PartKeys::deleted, {})
        .field("name", &PartKeys::name, {})
        .field("isActive", &PartKeys::active, {})
        .field("tags", &PartKeys::tags, {})
        .field("remove", &PartKeys::remove, {})
        .field("components", &PartKeys::components, {})
        .field("children", &PartKeys::children, {});
}

DataNode own_keys(const DataNode& part) {
    DataNode own = DataNode::object();
    own.set_position(part.position());
    for (const auto& [key, value, position] : part.members()) {
        const bool is_nested = key == "components" || key == "children" || key == "overrides" ||
                               key == "objects" || key == "settings";
        if (!is_nested || !value.is_array()) own.set(key, value, position);
    }
    return own;
}

} // namespace galley::text

namespace galley {

PartTypes part_types() {
    return {type_of<text::ObjectKeys>(), type_of<text::FolderKeys>(),
            type_of<text::OverrideKeys>()};
}

void for_each_part(SceneTree& tree, FunctionRef<void(DataNode& part)> visit) {
    std::vector<DataNode*> waiting;
    const auto wait_for = [&](std::span<DataNode> parts) {
        for (std::size_t i = parts.size(); i > 0; --i) waiting.push_back(&parts[i - 1]);
    };
    wait_for(list_of(tree.root, "objects"));
    while (!waiting.empty()) {
        DataNode& part = *waiting.back();
        waiting.pop_back();
        visit(part);
        wait_for(list_of(part, "children"));
        wait_for(list_of(part, "overrides"));
    }
}

} // namespace galley
