#include "editor/level/prefab_edits.h"

#include "cook/project/project.h"
#include "editor/core/workspace.h"
#include "editor/level/clipboard.h"
#include "editor/level/instances.h"
#include "editor/level/transforms.h"
#include "os/path.h"
#include "processors/scene/scene_document.h"

#include <galley/core/text.h>
#include <galley/scene/components.h>
#include <galley_internal/core/file.h>

#include <set>

namespace galley::editor {
namespace {

/// The addresses of the prefabs that the file `uri` has instances of; none if it cannot be read.
std::vector<std::string> prefabs_in(Workspace& workspace, const std::string& uri) {
    const std::optional<std::string> path = workspace.project().path_of(uri);
    const Result<Buffer> bytes = read_file(path.value_or(""));
    if (!bytes) return {};
    LevelSources sources(workspace, uri);
    const auto find_type = [&](std::string_view name) { return sources.type(name); };
    Result<SceneDocument> document = read_scene_document(*bytes, SceneKind::prefab, find_type, {});
    if (!document) return {};
    std::vector<std::string> addresses;
    for_each_part(document->tree, [&](const DataNode& part) {
        if (const DataNode* prefab = part.find("prefab"))
            addresses.push_back(sources.address_of(prefab->as_string().value_or("")));
    });
    return addresses;
}

Result<InstanceMember> instance_around(const World& world, Entity entity) {
    if (std::optional<InstanceMember> member = member_of(world, entity)) return *std::move(member);
    return Error{ErrorCode::invalid,
                 concat('\'', world.name(entity), "' is no part of an instance")};
}

void change_authoring(Edit& edit, Entity entity, FunctionRef<void(Authoring&)> change) {
    Authoring facts = authoring_of(edit.world(), entity);
    change(facts);
    edit.set(entity, facts);
}

/// An ordinary object at the middle of `tops`, which takes them in.
Result<Entity> group(LevelDocument& level, Edit& edit, Entities tops, std::string name) {
    const World& world = level.world();
    Float3 middle = {};
    for (const Entity top : tops) {
        const Float3 at = space::column(world_matrix(world, top), 3);
        middle = space::sum(middle, space::scaled(at, 1 / static_cast<float>(tops.size())));
    }
    const Slot slot = {world.parent(tops[0]), tops[0]};
    GALLEY_LET(const Entity made, add_object(level, edit, {std::move(name), slot, middle}));
    for (const Entity top : tops) GALLEY_TRY(move_in_place(edit, top, {made}));
    return made;
}

/// Does below `top` what a cook does, so that one entity is left for each of the cooked prefab's.
Result<std::vector<Entity>> strip_to_members(Edit& edit, Entity top) {
    const World& world = edit.world();
    std::vector<Entity> members = {top};
    for (Entity at = world.first_child(top); at;) {
        const Authoring facts = authoring_of(world, at);
        const Entity child = facts.editor_only ? Entity() : world.first_child(at);
        const Entity entity = std::exchange(at, child ? child : world.after_subtree(at, top));
        if (!facts.editor_only && !facts.folder) {
            edit.remove(entity, type_of<Authoring>());
            members.push_back(entity);
            continue;
        }
        while (const Entity inside = facts.editor_only ? Entity() : world.first_child(entity)) {
            EntityLabel label = label_of(world, inside);
            label.active &= world.is_active(entity);
            edit.set_label(inside, std::move(label));
            GALLEY_TRY(edit.move(inside, {world.parent(entity), entity}));
        }
        edit.destroy(entity);
    }
    return members;
}

/// `top` with its descendants, alone and at the origin, as the document of a prefab called `name`.
Result<World> as_prefab(const World& world, Entity top, std::string_view name) {
    const std::vector<EntityCopy> tree = copy_tree(world, top);
    GALLEY_LET(World alone, world_of({&tree, 1}));
    const Entity twin = alone.first_child(alone.root());
    if (auto* local = alone.find<Transform>(twin)) local->translation = {};
    auto& facts = alone.add<Authoring>(twin);
    facts.id.clear();
    facts.editor_only = false;
    facts.document = DocumentFacts{std::string(name)};
    return alone;
}

Result<std::string> path_for_new_prefab(const LevelDocument& level, const std::string& uri) {
    GALLEY_TRY(ContentUri::parse(uri));
    const std::optional<std::string> path = level.workspace().project().path_of(uri);
    if (!path || is_builtin(uri))
        return Error{ErrorCode::invalid, concat(uri, " lies in no mount of the project")};
    if (scene_kind_of(uri) != SceneKind::prefab)
        return Error{ErrorCode::invalid, "the name of a prefab's file ends in .prefab"};
    if (file_status(*path)) return Error{ErrorCode::invalid, concat(uri, " exists already")};
    return *path;
}

/// The file is written last, so that an error leaves none.
Result<void> turn_into_prefab(LevelDocument& level, Edit& edit, Entity top, const std::string& uri,
                              std::string_view name) {
    LevelSources& sources = level.sources();
    GALLEY_LET(const std::string path, path_for_new_prefab(level, uri));
    GALLEY_LET(const World alone, as_prefab(level.world(), top, name));
    const auto text_for = [&](std::string_view reader) {
        return write_text(alone, alone.first_child(alone.root()), sources,
                          [&](auto address) { return sources.path_from(reader, address); });
    };
    GALLEY_LET(const std::string text, text_for(uri));
    GALLEY_LET(const std::string text_for_here, text_for(level.uri()));
    GALLEY_LET(Buffer payload, cook_prefab(text_for_here, sources));
    sources.expect(uri, std::move(payload));
    GALLEY_LET(const PrefabLink prefab, sources.link(uri));

    GALLEY_LET(std::vector<Entity> members, strip_to_members(edit, top));
    const Authoring facts = authoring_of(level.world(), top);
    edit.set(top, Authoring{.id = facts.id,
                            .editor_only = facts.editor_only,
                            .prefab = uri,
                            .link = prefab.with(std::move(members)).shared()});
    GALLEY_TRY(create_folders(std::string(folder_of(path))));
    return replace_file(path, bytes_of(text));
}

} // namespace

Result<void> check_can_hold(const LevelDocument& level, std::string_view address) {
    if (level.kind() == SceneKind::level) return {};
    std::set<std::string> seen;
    for (std::vector<std::string> waiting = {std::string(address)}; !waiting.empty();) {
        const std::string uri = level.sources().path_from({}, waiting.back());
        waiting.pop_back();
        if (uri == level.uri()) {
            return Error{ErrorCode::invalid, concat("with '", level.sources().path_of(address),
                                                    "', this prefab would lie inside itself")};
        }
        if (scene_kind_of(uri) != SceneKind::prefab || !seen.insert(uri).second) continue;
        std::ranges::move(prefabs_in(level.workspace(), uri), std::back_inserter(waiting));
    }
    return {};
}

Result<Entity> place_prefab(LevelDocument& level, std::string_view path, const NewObject& where) {
    const World& world = level.world();
    const std::string address = level.sources().address_of(path);
    GALLEY_TRY(check_can_hold(level, address));
    GALLEY_LET(const PrefabLink prefab, level.sources().link(address));
    const NewObject object = {std::string(prefab.prefab().name(prefab.originals()[0])), where.slot,
                              where.position};
    return level.make(concat("Place ", object.name), [&](Edit& edit) -> Result<Entity> {
        GALLEY_LET(const Entity top, add_object(level, edit, object));
        const std::string name(world.name(top));
        const Float3 position = world.find<Transform>(top)->translation;
        edit.set(top, Authoring{.prefab = address});
        GALLEY_TRY(link_instance(edit, top, prefab, KeepOverrides::no));

        EntityLabel label = label_of(world, top);
        label.name = name;
        edit.set_label(top, std::move(label));
        if (!where.position) return top;
        Transform local = world.find<Transform>(top) ? *world.find<Transform>(top) : Transform();
        local.translation = position;
        edit.set(top, local);
        return top;
    });
}

Result<Entity> make_prefab(LevelDocument& level, Entities entities, const std::string& uri) {
    if (level.play()) return Error{ErrorCode::invalid, "stop playing before you make a prefab"};
    const std::vector<Entity> tops = outermost_in_order(level.world(), entities);
    if (tops.empty()) return Error{ErrorCode::invalid, "no object is selected"};
    for (const Entity top : tops) GALLEY_TRY(check_can_move(level, top));
    const std::string_view file = name_of_file(uri), name = file.substr(0, file.rfind('.'));

    return level.make(concat("Make prefab ", name), [&](Edit& edit) -> Result<Entity> {
        Entity top = tops[0];
        if (tops.size() > 1 || is_folder(level.world(), top)) {
            GALLEY_LET(top, group(level, edit, tops, std::string(name)));
        }
        GALLEY_TRY(turn_into_prefab(level, edit, top, uri, name));
        return top;
    });
}

Result<void> unpack_instance(LevelDocument& level, Entity entity) {
    const World& world = level.world();
    GALLEY_LET(const InstanceMember instance, instance_around(world, entity));
    return level.edit(
        concat("Unpack ", world.name(instance.top())), [&](Edit& edit) -> Result<void> {
            for (const Entity member : instance.link.members()) {
                for (const TypeInfo* type : world.components(member)) {
                    if (type == &type_of<Authoring>() || level.sources().type(type->name)) continue;
                    return Error{ErrorCode::not_found,
                                 concat("it has a ", type->name, ", whose module is missing")};
                }
                if (!world.find<Authoring>(member)) continue;
                change_authoring(edit, member, [](Authoring& facts) {
                    facts.prefab.clear();
                    facts.link.reset();
                    facts.overridden = {};
                });
            }
            return {};
        });
}

Result<void> revert_instance(LevelDocument& level, Entity entity) {
    const World& world = level.world();
    GALLEY_LET(const InstanceMember instance, instance_around(world, entity));
    const Entity top = instance.top();
    return level.edit(concat("Revert ", world.name(top)), [&](Edit& edit) -> Result<void> {
        const std::string name(world.name(top));
        const auto* held = world.find<Transform>(top);
        const std::optional<Transform> local = held ? std::optional(*held) : std::nullopt;
        GALLEY_TRY(link_instance(edit, top, instance.link, KeepOverrides::no));
        EntityLabel label = label_of(world, top);
        label.name = name;
        edit.set_label(top, std::move(label));
        if (local) edit.set(top, *local);
        return {};
    });
}

Result<void> restore_member(LevelDocument& level, Entity entity, std::string_view key) {
    GALLEY_LET(const InstanceMember instance, instance_around(level.world(), entity));
    return level.edit(concat("Restore ", key), [&](Edit& edit) -> Result<void> {
        GALLEY_TRY(link_instance(edit, instance.top(), instance.link, KeepOverrides::yes, key));
        return {};
    });
}

Result<void> revert_component(LevelDocument& level, Entities entities, std::string_view component,
                              std::string_view field) {
    const World& world = level.world();
    const std::string name = concat("Revert ", component, field.empty() ? "" : ".", field);
    return level.edit(name, [&](Edit& edit) -> Result<void> {
        for (const Entity entity : entities) {
            const std::optional<InstanceMember> member = member_of(world, entity);
            if (!member) continue;
            const TypeInfo* held = component_named(world, entity, component);
            std::optional<AnyValue> value = member->inherited(component);
            if (!field.empty()) {
                if (!value || held != &value->type() || !held->field(field)) continue;
                const FieldInfo& info = *held->field(field);
                const DataNode inherited = to_node(*held, value->get());
                value.emplace(*held, world.find(entity, *held));
                assign(*info.type, *inherited.find(info.name),
                       static_cast<std::uint8_t*>(value->get()) + info.offset);
            }
            if (!value && held) edit.remove(entity, *held);
            if (value) edit.set(entity, *std::move(value));
            change_authoring(edit, entity, [&](Authoring& facts) {
                DataNode* stated = facts.overridden.find("components");
                if (stated && !field.empty()) stated = stated->find(component);
                if (stated) stated->remove(field.empty() ? component : field);
            });
        }
        return {};
    });
}

Result<void> revert_label(LevelDocument& level, Entities entities, LabelPart part) {
    const World& world = level.world();
    constexpr std::string_view keys[] = {"name", "isActive", "tags"};
    return level.edit(caption("Revert", world, entities), [&](Edit& edit) -> Result<void> {
        for (const Entity entity : entities) {
            const std::optional<InstanceMember> member = member_of(world, entity);
            if (!member) continue;
            EntityLabel label = label_of(world, entity);
            EntityLabel inherited = label_of(member->link.prefab(), member->original());
            if (part == LabelPart::name) label.name = std::move(inherited.name);
            if (part == LabelPart::active) label.active = inherited.active;
            if (part == LabelPart::tags) label.tags = std::move(inherited.tags);
            edit.set_label(entity, std::move(label));
            change_authoring(edit, entity, [&](Authoring& facts) {
                facts.overridden.remove(keys[static_cast<std::size_t>(part)]);
            });
        }
        return {};
    });
}

} // namespace galley::editor
