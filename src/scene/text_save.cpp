// A world into a document's tree. Components are written first, since only then is it known which
// objects need an id; the objects are then put together from the last to the first, so that each
// finds its children done and nothing recurses.
#include <galley_internal/scene/scene_tree.h>

#include <galley/core/text.h>
#include <galley_internal/data/read_options.h>
#include <galley_internal/scene/authoring.h>

#include "scene/text_naming.h"
#include "scene/text_prefab.h"
#include "scene/text_trees.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace galley {
namespace {

using namespace text;
using detail::InstanceLink;

/// Stands for a folder in a reference, until that is refused. No object has this key.
constexpr std::string_view folder_key = "/";

/// One entity that is saved.
struct Item {
    Entity entity;
    std::optional<std::size_t> parent = {};
    std::size_t depth = 1;
    const Authoring* authoring = nullptr; ///< never null

    // Of the top of an instance, and of the entities inside it that come from its prefab.
    const InstanceLink* link = nullptr;
    std::size_t instance = 0; ///< the item of its top
    std::size_t member = 0;   ///< its index in the prefab

    std::string key = {}; ///< of an object that the document itself holds
    bool is_referred_to = false;

    std::vector<DataNode> components = {}, remove = {};
    std::vector<DataNode> overrides = {}, children = {}; ///< from the last to the first

    [[nodiscard]] bool is_member() const { return member != 0; }
};

DataNode tags_of(const World& world, Entity entity) {
    const std::span<const std::string> tags = world.tags(entity);
    return DataNode::array({tags.begin(), tags.end()});
}

void set_list(DataNode& node, std::string key, std::vector<DataNode> items) {
    if (!items.empty()) node.set(std::move(key), DataNode::array(std::move(items)));
}

const TypeInfo* namesake(std::span<const TypeInfo* const> types, const TypeInfo& type) {
    const auto found = std::ranges::find(types, type.name, &TypeInfo::name);
    return found == types.end() ? nullptr : *found;
}

class Saver {
public:
    Saver(const World& world, const SaveOptions& options) : world_(world), options_(options) {}

    Result<SceneTree> save();

private:
    [[nodiscard]] Item item_for(Entity entity) const;
    [[nodiscard]] Error refusal(const Item& item, std::string_view reason) const;
    Result<void> list_items();
    void link_instances();
    void give_keys();
    DataNode name_entity(Entity entity);
    Result<DataNode> fields_of(const Item& item, const TypeInfo& type);
    DataNode original_fields(const Item& item, const TypeInfo& type);
    Result<void> write_components(Item& item);
    void write_state(const Item& item, DataNode& node) const;
    void write_deletions(Item& instance) const;
    DataNode assemble(Item& item) const;
    [[nodiscard]] std::vector<DataNode> preload(const Authoring& level) const;

    const World& world_;
    const SaveOptions& options_;
    const Authoring no_authoring_;
    std::vector<Item> items_; ///< in hierarchy order
    std::unordered_map<std::uint32_t, std::size_t> item_by_id_;
};

Item Saver::item_for(Entity entity) const {
    const auto* authoring = world_.find<Authoring>(entity);
    return {.entity = entity, .authoring = authoring ? authoring : &no_authoring_};
}

Error Saver::refusal(const Item& item, std::string_view reason) const {
    const std::string what = item.entity == world_.root()
                                 ? "the settings"
                                 : concat('\'', world_.name(item.entity), '\'');
    return {ErrorCode::invalid, concat("cannot save ", what, ": ", reason)};
}

Result<void> Saver::list_items() {
    const auto [top, source_paths, max_nesting] = options_;
    const auto add = [&](Entity entity) {
        Item& item = items_.emplace_back(item_for(entity));
        item_by_id_.emplace(entity.id, items_.size() - 1);
        const auto parent = item_by_id_.find(world_.parent(entity).id);
        if (parent == item_by_id_.end()) return;
        item.parent = parent->second;
        item.depth = items_[parent->second].depth + 1;
    };
    if (top) add(top);
    for (const Entity entity : world_.descendants(top ? top : world_.root())) {
        add(entity);
        // An object and its list of children take a level each, and its components a few more.
        if (2 * items_.back().depth + 8 <= max_nesting) continue;
        return Error{ErrorCode::limit,
                     concat('\'', world_.name(entity), "' lies ", items_.back().depth,
                            " deep, and its document would nest more than ", max_nesting, " deep")};
    }
    return {};
}

void Saver::link_instances() {
    for (std::size_t i = 0; i < items_.size(); ++i) {
        const Authoring& authoring = *items_[i].authoring;
        const InstanceLink* link = authoring.link.get();
        if (!link || authoring.folder || !link->is_expressible(world_, items_[i].entity)) continue;
        for (std::size_t member = 0; member < link->members.size(); ++member) {
            if (!world_.contains(link->members[member])) continue;
            Item& item = items_[item_by_id_.find(link->members[member].id)->second];
            item.link = link;
            item.instance = i;
            item.member = member;
        }
    }
}

void Saver::give_keys() {
    std::vector<Item*> objects;
    std::vector<Label> labels;
    for (Item& item : items_) {
        if (item.is_member() || item.authoring->folder) continue;
        objects.push_back(&item);
        labels.push_back({item.authoring->id, world_.name(item.entity)});
    }
    std::vector<std::string> keys = keys_for(labels);
    for (std::size_t i = 0; i < objects.size(); ++i) objects[i]->key = std::move(keys[i]);
}

DataNode Saver::name_entity(Entity entity) {
    const auto found = item_by_id_.find(entity.id);
    if (found == item_by_id_.end()) return {};
    Item& item = items_[found->second];
    if (item.authoring->folder) return folder_key;
    Item& keyed = item.is_member() ? items_[item.instance] : item;
    keyed.is_referred_to = true;
    if (!item.is_member()) return item.key;
    return concat(keyed.key, '/', item.link->original->keys[item.member]);
}

Result<DataNode> Saver::fields_of(const Item& item, const TypeInfo& type) {
    const auto name = [this](Entity entity) { return name_entity(entity); };
    DataNode fields = to_node(type, world_.find(item.entity, type), name);

    const auto check = [this](const TypeInfo& reference, const DataNode& text) -> Result<DataNode> {
        if (reference.kind == TypeInfo::Kind::asset && !options_.source_paths)
            GALLEY_TRY(check_is_address(text));
        if (reference.kind == TypeInfo::Kind::entity && text.as_string() == folder_key)
            return Error{ErrorCode::invalid, "it refers to a folder, which no game will have"};
        return text;
    };
    if (const auto loads = complete(type, fields, {.path = type.name, .resolve = check}); !loads)
        return refusal(item, loads.error().message);
    if (const DataNode* loaded = item.authoring->partly_known.find(type.name))
        restore_unknown(type, fields, *loaded);
    return fields;
}

/// The component of `type`, one of the prefab's own, as it was when the instance was made.
DataNode Saver::original_fields(const Item& item, const TypeInfo& type) {
    const PrefabOriginal& original = *item.link->original;
    const auto name = [&](Entity twin) { return name_entity(item.link->member_for(twin)); };
    return to_node(type, original.world.find(original.entities[item.member], type), name);
}

Result<void> Saver::write_components(Item& item) {
    std::vector<const TypeInfo*> types = world_.components(item.entity);
    std::erase(types, &type_of<Authoring>());
    if (item.authoring->folder && !(types.empty() && world_.tags(item.entity).empty()))
        return refusal(item, "a folder has no components or tags");
    // Where an object is reads best before what it is.
    std::stable_partition(types.begin(), types.end(),
                          [](auto* type) { return type->name == "Transform"; });

    std::vector<const TypeInfo*> inherited;
    if (const PrefabOriginal* original = item.link ? item.link->original.get() : nullptr)
        inherited = original->world.components(original->entities[item.member]);
    for (const TypeInfo* type : inherited) {
        if (!namesake(types, *type)) item.remove.emplace_back(type->name);
    }
    const DataNode* given = item.authoring->overridden.find("components");
    for (const TypeInfo* type : types) {
        GALLEY_LET(DataNode fields, fields_of(item, *type));
        if (const TypeInfo* base = namesake(inherited, *type)) {
            fields = difference(fields, original_fields(item, *base),
                                given ? given->find(type->name) : nullptr);
            if (fields.members().empty()) continue;
        }
        item.components.push_back(with_type(type->name, fields));
    }
    const std::vector<DataNode>& unknown = item.authoring->unknown_components;
    item.components.insert(item.components.end(), unknown.begin(), unknown.end());
    return {};
}

/// The flag and the tags, where they are not what a reader would take them to be.
void Saver::write_state(const Item& item, DataNode& node) const {
    const bool active = world_.is_active(item.entity);
    DataNode tags = tags_of(world_, item.entity);
    if (!item.link) {
        if (!item.authoring->folder || !active) node.set("isActive", active);
        if (!tags.items().empty()) node.set("tags", std::move(tags));
        return;
    }
    const World& before = item.link->original->world;
    const Entity twin = item.link->original->entities[item.member];
    const auto write = [&](const char* key, bool differs, DataNode value) {
        if (differs || item.authoring->overridden.find(key)) node.set(key, std::move(value));
    };
    const std::string_view name = world_.name(item.entity);
    if (item.is_member()) write("name", name != before.name(twin), name);
    write("isActive", active != before.is_active(twin), active);
    write("tags", tags != tags_of(before, twin), tags);
}

void Saver::write_deletions(Item& instance) const {
    const auto& [original, members] = *instance.link;
    for (std::size_t i = members.size() - 1; i > 0; --i) {
        const Entity parent =
            instance.link->member_for(original->world.parent(original->entities[i]));
        if (world_.contains(members[i]) || !world_.contains(parent)) continue;
        instance.overrides.push_back(
            DataNode::object({{"target", original->keys[i]}, {"deleted", true}}));
    }
}

DataNode Saver::assemble(Item& item) const {
    const Authoring& authoring = *item.authoring;
    const std::string_view name = world_.name(item.entity);
    DataNode node = DataNode::object();
    if (item.is_member()) {
        node.set("target", item.link->original->keys[item.member]);
    } else {
        node.set(authoring.folder ? "folder" : "name", name);
        const bool needs_id = item.key == authoring.id || (item.is_referred_to && item.key != name);
        if (!authoring.folder && needs_id) node.set("id", item.key);
        if (item.link) node.set("prefab", authoring.prefab);
        if (item.link) write_deletions(item);
    }
    write_state(item, node);
    if (authoring.editor_only) node.set("editorOnly", true);
    set_list(node, "remove", std::move(item.remove));
    add_missing(node, authoring.unknown_keys);

    std::ranges::reverse(item.overrides);
    std::ranges::reverse(item.children);
    set_list(node, "components", std::move(item.components));
    set_list(node, "overrides", std::move(item.overrides));
    set_list(node, "children", std::move(item.children));
    return node;
}

/// That of the level, and of each prefab that was loaded from text into what is saved.
std::vector<DataNode> Saver::preload(const Authoring& level) const {
    std::vector<DataNode> assets;
    std::set<std::string_view> seen;
    const auto add = [&](const Authoring& authoring) {
        if (!authoring.document) return;
        for (const std::string& asset : authoring.document->preload) {
            if (seen.insert(asset).second) assets.emplace_back(asset);
        }
    };
    add(level);
    for (const Item& item : items_) add(*item.authoring);
    return assets;
}

Result<SceneTree> Saver::save() {
    const Entity top = options_.top;
    GALLEY_TRY(list_items());
    link_instances();
    give_keys();
    Item document = item_for(world_.root());
    if (!top) GALLEY_TRY(write_components(document));
    for (Item& item : items_) GALLEY_TRY(write_components(item));

    for (std::size_t i = items_.size(); i > 0; --i) {
        Item& item = items_[i - 1];
        DataNode node = assemble(item);
        if (!item.is_member()) {
            (item.parent ? items_[*item.parent] : document).children.push_back(std::move(node));
        } else if (node.members().size() > 1) {
            items_[item.instance].overrides.push_back(std::move(node));
        }
    }
    std::ranges::reverse(document.children);

    const Authoring& holder = *(top ? items_[0] : document).authoring;
    const DocumentFacts facts =
        holder.document.value_or(DocumentFacts{std::string(world_.name(top))});
    DataNode root = DataNode::object({{"version", 1}});
    if (!facts.name.empty()) root.set("name", facts.name);
    add_missing(root, facts.unknown_keys);
    set_list(root, "settings", std::move(document.components));
    set_list(root, "preload", preload(top ? no_authoring_ : holder));
    root.set("objects", DataNode::array(std::move(document.children)));
    return SceneTree{top ? SceneKind::prefab : SceneKind::level, std::move(root)};
}

} // namespace

Result<SceneTree> save_scene(const World& world, const SaveOptions& options) {
    const Entity top = options.top;
    if (top && (!world.contains(top) || top == world.root()))
        return Error{ErrorCode::invalid, "there is no such entity to save"};
    const auto* facts = world.find<Authoring>(top);
    if (facts && (facts->folder || facts->editor_only))
        return Error{ErrorCode::invalid, "the top of a prefab cannot be a folder or editor-only"};
    return Saver(world, options).save();
}

} // namespace galley
