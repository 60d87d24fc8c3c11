// A document's tree into a world. All entities are made before any component is read, so that a
// reference may point forwards; and all prefabs are asked for before any entity is made, so that
// the limits refuse quickly.
#include <galley_internal/scene/scene_tree.h>

#include <galley/core/text.h>
#include <galley_internal/scene/authoring.h>

#include "scene/text_components.h"
#include "scene/text_naming.h"
#include "scene/text_parts.h"
#include "scene/text_prefab.h"
#include "scene/text_trees.h"
#include "scene/world_state.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace galley {
namespace {

using namespace text;
using Role = Part::Role;

/// What became of one part.
struct Made {
    Entity entity = {}; ///< for an override, its target
    UsedPrefab* prefab = nullptr;
    std::vector<Entity> members = {}; ///< of an instance, by their indices in the prefab
};

Result<DocumentFacts> read_document(DataNode& root, const ReadOptions& reading) {
    if (!root.is_object()) {
        return Error{ErrorCode::invalid, concat("a level is an object, not ", name_of(root.kind())),
                     root.position()};
    }
    std::optional<DataNode> schema = root.remove("$schema");
    DocumentKeys keys;
    DocumentFacts facts;
    GALLEY_LET(facts.unknown_keys, read_keys(type_of<DocumentKeys>(), root, &keys, reading));
    if (keys.version >= 2) {
        return Error{ErrorCode::unsupported,
                     concat("this document is of version ", keys.version,
                            ", and this program reads version 1"),
                     root.position()};
    }
    if (schema) facts.unknown_keys.set("$schema", *std::move(schema));
    facts.name = std::move(keys.name);
    for (AssetRef<void>& asset : keys.preload) {
        if (asset) facts.preload.push_back(std::move(asset.address));
    }
    return facts;
}

void set_tags(World& world, Entity entity, std::vector<std::string> tags) {
    while (!world.tags(entity).empty())
        world.remove_tag(entity, std::string(world.tags(entity).back()));
    std::ranges::sort(tags); // so that each is appended
    for (const std::string& tag : tags) world.add_tag(entity, tag);
}

/// A world may hold several levels, and is saved as one under the name of the first.
void join_level(World& world, DocumentFacts facts) {
    std::optional<DocumentFacts>& held = world.add<Authoring>(world.root()).document;
    if (!held) held = DocumentFacts{std::move(facts.name)};
    held->preload.insert(held->preload.end(), facts.preload.begin(), facts.preload.end());
    add_missing(held->unknown_keys, facts.unknown_keys);
}

class Loader {
public:
    Loader(World& world, SceneSources& sources, const LoadOptions& options)
        : world_(world), sources_(sources), options_(options) {}

    Result<LoadedScene> load(SceneTree& tree);

    /// Takes back all that was made.
    void undo() {
        for (const Entity top : tops_) world_.destroy(top);
    }

private:
    [[nodiscard]] bool editing() const { return options_.purpose == LoadPurpose::editing; }

    Result<UsedPrefab*> find_prefab(const Part& instance);
    Result<void> find_prefabs();
    [[nodiscard]] Result<void> check_size() const;
    Result<void> make_entity(std::size_t index);
    Result<void> make_instance(std::size_t index, Entity parent);
    Result<void> find_targets(std::size_t instance);
    void apply_keys(const Part& part, Entity entity);
    Result<void> add_components(std::size_t index, const ReadOptions& reading);
    Result<DataNode> resolve(const TypeInfo& type, const DataNode& text);
    Result<std::size_t> find_part(std::string_view key, Position place);
    Result<Entity> find_entity(std::string_view key, Position place);
    [[nodiscard]] Result<std::vector<std::string>> cooked_keys() const;

    World& world_;
    SceneSources& sources_;
    const LoadOptions& options_;

    std::vector<Part> parts_;
    std::vector<Made> made_; ///< one for each part
    std::vector<Entity> tops_;
    std::unordered_map<std::string_view, UsedPrefab> prefabs_;
    std::unordered_map<std::string_view, std::size_t> part_by_key_; ///< filled on first use
    std::uint32_t nesting_ = 1;
};

Result<UsedPrefab*> Loader::find_prefab(const Part& instance) {
    const std::string_view name = *instance.keys.prefab;
    if (const auto known = prefabs_.find(name); known != prefabs_.end()) return &known->second;
    GALLEY_LET(PrefabView view, sources_.prefab(*instance.node->find("prefab")));
    if (view.nesting() >= options_.max_prefab_nesting) {
        return Error{ErrorCode::limit,
                     concat("with this one, prefabs nest more than ", options_.max_prefab_nesting,
                            " deep (limits.prefab_nesting)"),
                     instance.position_of("prefab")};
    }
    nesting_ = std::max(nesting_, view.nesting() + 1);
    return &prefabs_.try_emplace(name, name, std::move(view), sources_).first->second;
}

/// After one that is pending, the others are asked for too, so that all are there at the next try.
Result<void> Loader::find_prefabs() {
    std::optional<Error> pending;
    std::unordered_set<std::string_view> asked;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        Part& part = parts_[i];
        if (part.left_out || part.role != Role::instance) continue;
        if (pending && !asked.insert(*part.keys.prefab).second) continue;
        Result<UsedPrefab*> prefab = find_prefab(part);
        if (prefab) made_[i].prefab = *prefab;
        if (prefab && !part.keys.name) part.keys.name = (*prefab)->view().entity(0).name;
        if (prefab || pending) continue;
        if (prefab.error().code != ErrorCode::pending) return std::move(prefab).error();
        pending = std::move(prefab).error();
    }
    if (pending) return *std::move(pending);
    return {};
}

Result<void> Loader::check_size() const {
    std::size_t entities = 0;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        const Part& part = parts_[i];
        if (part.left_out || part.role == Role::override) continue;
        entities += made_[i].prefab ? made_[i].prefab->view().entity_count() : 1;
        if (entities > options_.max_entities) {
            return Error{ErrorCode::limit,
                         concat("with this one, there are more than ", options_.max_entities,
                                " entities (limits.entities)"),
                         part.node->position()};
        }
    }
    if (entities > detail::WorldState::of(world_).hierarchy.room())
        return Error{ErrorCode::limit, concat("a world holds at most ", max_entities, " entities")};
    return sources_.expect_entities(entities);
}

Result<void> Loader::make_entity(std::size_t index) {
    const Part& part = parts_[index];
    Made& made = made_[index];
    const Entity parent = part.parent ? made_[*part.parent].entity : options_.parent;
    if (part.role == Role::instance) {
        GALLEY_TRY(make_instance(index, parent));
    } else if (part.role != Role::override) {
        made.entity = world_.create({}, parent);
    }
    if (!part.parent) tops_.push_back(made.entity);
    GALLEY_TRY(find_targets(index));
    if (part.keys.deleted) return {};
    apply_keys(part, made.entity);
    return remove_components(world_, made.entity, list_of(*part.node, "remove"), sources_);
}

Result<void> Loader::make_instance(std::size_t index, Entity parent) {
    Made& made = made_[index];
    std::shared_ptr<const PrefabOriginal> original;
    if (editing()) {
        GALLEY_LET(original, made.prefab->original());
    }
    GALLEY_LET(made.members, made.prefab->instantiate(world_, parent));
    made.entity = made.members[0];
    if (!editing()) return {};
    auto& authoring = world_.add<Authoring>(made.entity);
    authoring.prefab = *parts_[index].keys.prefab;
    authoring.link = std::make_shared<detail::InstanceLink>(
        detail::InstanceLink{std::move(original), made.members});
    return {};
}

/// Also deletes those that are to be, first, so that no other override's work can vanish with them.
Result<void> Loader::find_targets(std::size_t instance) {
    const Made& owner = made_[instance];
    std::set<std::size_t> targets;
    for (const std::size_t index : parts_[instance].overrides) {
        const Part& part = parts_[index];
        const Position place = part.position_of("target");
        GALLEY_LET(const std::size_t target, owner.prefab->find(*part.keys.target, place));
        if (target == 0) {
            return Error{ErrorCode::invalid,
                         "this is the prefab's top; change it on the object that names the prefab",
                         place};
        }
        if (!targets.insert(target).second)
            return Error{ErrorCode::invalid, "an earlier override has this target too", place};
        made_[index].entity = owner.members[target];
        if (part.keys.deleted) world_.destroy(made_[index].entity);
    }
    for (const std::size_t index : parts_[instance].overrides) {
        if (parts_[index].keys.deleted || world_.contains(made_[index].entity)) continue;
        return Error{ErrorCode::invalid, "another override deletes what this object lies in",
                     parts_[index].position_of("target")};
    }
    return {};
}

void Loader::apply_keys(const Part& part, Entity entity) {
    const PartKeys& keys = part.keys;
    if (keys.name) world_.set_name(entity, *keys.name);
    if (keys.active) world_.set_active(entity, *keys.active);
    if (keys.tags) set_tags(world_, entity, *keys.tags);
    if (editing() && (part.role == Role::instance || part.role == Role::override)) {
        for (const char* key : {"name", "isActive", "tags"}) {
            if (part.node->find(key)) world_.add<Authoring>(entity).overridden.set(key, {});
        }
    }
    const bool is_folder = part.role == Role::folder;
    const bool has_editor_facts =
        !keys.id.empty() || keys.editor_only || !part.unknown_keys.is_null();
    if (!is_folder && !(editing() && has_editor_facts)) return;
    auto& authoring = world_.add<Authoring>(entity);
    authoring.id = keys.id;
    authoring.folder = is_folder;
    authoring.editor_only = keys.editor_only;
    authoring.unknown_keys = part.unknown_keys;
}

Result<void> Loader::add_components(std::size_t index, const ReadOptions& reading) {
    const Entity entity = made_[index].entity;
    GALLEY_LET(Components components, Components::read(list_of(*parts_[index].node, "components"),
                                                       world_, entity, sources_, reading));
    std::move(components).add_to(world_, entity);
    return {};
}

Result<std::size_t> Loader::find_part(std::string_view key, Position place) {
    if (part_by_key_.empty()) {
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            if (!parts_[i].key.empty()) part_by_key_.emplace(parts_[i].key, i);
        }
    }
    if (const auto found = part_by_key_.find(key); found != part_by_key_.end())
        return found->second;
    std::vector<Label> objects;
    for (const Part& part : parts_) {
        const std::string_view name = part.keys.name ? *part.keys.name : std::string_view();
        if (!part.key.empty()) objects.push_back({part.key, name});
    }
    return no_such_object(key, objects, "this document", place);
}

Result<Entity> Loader::find_entity(std::string_view key, Position place) {
    const auto refusal = [&](std::string_view what, std::string_view reason) {
        return Error{ErrorCode::invalid, concat('\'', what, "' ", reason), place};
    };
    const std::string_view own = key.substr(0, key.find('/'));
    GALLEY_LET(const std::size_t index, find_part(own, place));
    if (parts_[index].left_out)
        return refusal(own, "is editor-only, so nothing in the game may refer to it");
    const Made& made = made_[index];
    if (own == key) return made.entity;
    if (!made.prefab) return refusal(own, "is no instance of a prefab; name its child alone");
    GALLEY_LET(const std::size_t member, made.prefab->find(key.substr(own.size() + 1), place));
    if (!world_.contains(made.members[member])) return refusal(key, "is deleted by an override");
    return made.members[member];
}

Result<DataNode> Loader::resolve(const TypeInfo& type, const DataNode& text) {
    if (type.kind == TypeInfo::Kind::asset) {
        GALLEY_LET(std::string address, sources_.asset(type, text));
        return DataNode(std::move(address));
    }
    GALLEY_LET(const Entity entity, find_entity(*text.as_string(), text.position()));
    return DataNode(entity.id);
}

/// See text_naming.h. What a variant inherits keeps its key, and the variant's own objects give
/// way.
Result<std::vector<std::string>> Loader::cooked_keys() const {
    std::vector<std::string> keys(world_.index_limit());
    std::unordered_set<std::string_view> inherited;
    for (std::size_t member = 1; member < made_[0].members.size(); ++member)
        inherited.insert(made_[0].prefab->view().key(member));

    for (std::size_t i = 0; i < parts_.size(); ++i) {
        const Made& made = made_[i];
        if (parts_[i].key.empty() || !made.entity) continue;
        std::string& key = keys[World::index_of(made.entity)] = parts_[i].key;
        if (!parts_[i].keys.id.empty() && inherited.contains(key)) {
            return Error{
                ErrorCode::invalid,
                concat("the prefab that this is a variant of has an object '", key, "' too"),
                parts_[i].position_of("id")};
        }
        while (inherited.contains(key)) key += concat("~+", i);
        for (std::size_t member = 1; member < made.members.size(); ++member) {
            if (!world_.contains(made.members[member])) continue;
            keys[World::index_of(made.members[member])] =
                concat(i == 0 ? "" : "/", made.prefab->view().key(member));
        }
    }
    return keys;
}

Result<LoadedScene> Loader::load(SceneTree& tree) {
    const auto resolver = [this](const TypeInfo& type, const DataNode& text) {
        return resolve(type, text);
    };
    const ReadOptions reading = {.keep_unknown = editing(), .resolve = resolver};
    GALLEY_LET(DocumentFacts facts, read_document(tree.root, reading));
    GALLEY_LET(parts_, parts_of(tree, options_.purpose));
    made_.resize(parts_.size());
    GALLEY_TRY(find_prefabs());
    GALLEY_TRY(check_size());
    GALLEY_TRY(give_keys(parts_));
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        if (!parts_[i].left_out) GALLEY_TRY(make_entity(i));
    }
    GALLEY_LET(Components settings,
               Components::read(list_of(tree.root, "settings"), world_, {}, sources_, reading));
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        if (!parts_[i].left_out) GALLEY_TRY(add_components(i, reading));
    }

    LoadedScene loaded = {.nesting = nesting_};
    if (tree.kind == SceneKind::prefab) {
        loaded.top = tops_[0];
        if (!editing()) {
            GALLEY_LET(loaded.keys, cooked_keys());
        }
        world_.add<Authoring>(loaded.top).document = std::move(facts);
    } else {
        join_level(world_, std::move(facts));
        std::move(settings).add_to(world_, world_.root());
    }
    return loaded;
}

} // namespace

Result<LoadedScene> load_scene(World& world, SceneTree tree, SceneSources& sources,
                               const LoadOptions& options) {
    if (options.parent && !world.contains(options.parent))
        return Error{ErrorCode::invalid, "the parent has been destroyed"};
    Loader loader(world, sources, options);
    Result<LoadedScene> loaded = loader.load(tree);
    if (!loaded) loader.undo();
    return loaded;
}

} // namespace galley
