#include <galley/c/data.h>

#include "c/views.h"

#include <galley/formats/data.h>
#include <galley/formats/scene.h>

using namespace galley;
using namespace galley::c;

static_assert(u32(DataNode::Kind::object) == GALLEY_VALUE_OBJECT);

namespace {

// A `GalleyValue` is never defined: it is a `DataNode` under another name.

const DataNode& node_of(const GalleyValue* value) {
    return *reinterpret_cast<const DataNode*>(value);
}

const GalleyValue* lend(const DataNode* node) {
    return reinterpret_cast<const GalleyValue*>(node);
}

GalleyValue* hand_over(DataNode root) {
    return reinterpret_cast<GalleyValue*>(new DataNode(std::move(root)));
}

std::int64_t integer_of(const DataNode& node) {
    if (const auto flag = node.as_boolean()) return *flag;
    if (const auto bits = node.as_unsigned()) return static_cast<std::int64_t>(*bits);
    return node.as_integer().value_or(0);
}

std::size_t column_count(const SceneView& view) {
    return view.columns().size();
}

} // namespace

void galley_value_release(GalleyValue* value) {
    delete reinterpret_cast<DataNode*>(value);
}

GalleyStatus galley_value_info(const GalleyValue* value, GalleyValueInfo* info, uint32_t size) {
    if (!clear(info, size) || value == nullptr) return GALLEY_ERROR_ARGUMENT;
    const DataNode& node = node_of(value);
    return put({.string = to_c(node.as_string().value_or("")),
                .integer = integer_of(node),
                .number = node.as_number().value_or(0),
                .kind = u32(node.kind()),
                .count = u32(node.items().size() + node.members().size())},
               info, size);
}

const GalleyValue* galley_value_at(const GalleyValue* value, uint32_t index) {
    if (value == nullptr) return nullptr;
    const DataNode& node = node_of(value);
    if (index < node.items().size()) return lend(&node.items()[index]);
    return index < node.members().size() ? lend(&node.members()[index].value) : nullptr;
}

GalleyText galley_value_key(const GalleyValue* value, uint32_t index) {
    if (value == nullptr || index >= node_of(value).members().size()) return galley_text("");
    return to_c(node_of(value).members()[index].key);
}

const GalleyValue* galley_value_find(const GalleyValue* value, GalleyText key) {
    const std::optional<std::string_view> name = from_c(key);
    return value != nullptr && name ? lend(node_of(value).find(*name)) : nullptr;
}

GalleyStatus galley_data_info(const GalleyAsset* data, GalleyDataInfo* info, uint32_t size) {
    return ask<DataView>(data, info, size, [](const DataView& view) {
        const TypeInfo& type = view.record().stored_type();
        return GalleyDataInfo{.type = to_c(type.name), .version = type.version};
    });
}

GalleyStatus galley_data_read(const GalleyAsset* data, GalleyValue** value) {
    return ask<DataView>(data, value, sizeof(void*),
                         [](const DataView& view) { return hand_over(view.record().to_node()); });
}

GalleyStatus galley_scene_info(const GalleyAsset* scene, GalleySceneInfo* info, uint32_t size) {
    return ask<SceneView>(scene, info, size, [](const SceneView& view) {
        return GalleySceneInfo{.name = to_c(view.name()),
                               .entity_count = u32(view.entity_count()),
                               .column_count = u32(column_count(view))};
    });
}

GalleyStatus galley_scene_entity(const GalleyAsset* scene, uint32_t index, GalleyEntity* entity,
                                 uint32_t size) {
    const auto make = [&](const SceneView& view) {
        const SceneEntity found = view.entity(index);
        return GalleyEntity{.name = to_c(found.name),
                            .key = to_c(view.key(index)),
                            .parent = to_c(found.parent),
                            .active = found.active,
                            .tag_count = u32(found.tags.size())};
    };
    return ask_at<SceneView>(scene, index, &SceneView::entity_count, entity, size, make);
}

GalleyStatus galley_scene_tag(const GalleyAsset* scene, uint32_t entity, uint32_t index,
                              GalleyText* tag) {
    const auto count = [&](const SceneView& view) {
        return entity < view.entity_count() ? view.entity(entity).tags.size() : 0;
    };
    const auto make = [&](const SceneView& view) { return to_c(view.entity(entity).tags[index]); };
    return ask_at<SceneView>(scene, index, count, tag, sizeof *tag, make);
}

GalleyStatus galley_scene_column(const GalleyAsset* scene, uint32_t index, GalleyColumn* column,
                                 uint32_t size) {
    return ask_at<SceneView>(scene, index, column_count, column, size, [&](const SceneView& view) {
        const SceneColumn& found = view.columns()[index];
        return GalleyColumn{.type = to_c(found.type->name),
                            .owners = found.owners.data(),
                            .count = u32(found.owners.size()),
                            .version = found.type->version};
    });
}

GalleyStatus galley_scene_read_column(const GalleyAsset* scene, uint32_t index,
                                      GalleyValue** components) {
    const auto make = [&](const SceneView& view) {
        DataNode all = DataNode::array();
        view.each_node(view.columns()[index],
                       [&](std::uint32_t, const DataNode& component) { all.push_back(component); });
        return hand_over(std::move(all));
    };
    return ask_at<SceneView>(scene, index, column_count, components, sizeof(void*), make);
}

GalleyStatus galley_scene_read_settings(const GalleyAsset* scene, GalleyValue** settings) {
    return ask<SceneView>(scene, settings, sizeof(void*), [](const SceneView& view) {
        DataNode all = DataNode::object();
        for (const SceneColumn& column : view.settings()) {
            view.each_node(column, [&](std::uint32_t, const DataNode& setting) {
                all.set(std::string(column.type->name), setting);
            });
        }
        return hand_over(std::move(all));
    });
}
