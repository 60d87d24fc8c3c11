#include "editor/level/level_text.h"

#include "documents/canonical.h"
#include "editor/level/edit.h"
#include "editor/level/inner_references.h"
#include "editor/level/json_revision.h"
#include "editor/level/stand_ins.h"
#include "processors/scene/scene_document.h"

#include <galley/core/text.h>
#include <galley/scene/instancing.h>
#include <galley_internal/scene/scene_revision.h>
#include <galley_internal/scene/tree_parts.h>

#include <algorithm>

namespace galley::editor {
namespace {

/// The registered types, and those that prefabs have brought into a world.
struct KnownTypes {
    LevelSources& sources;
    std::vector<const TypeInfo*> held = {};

    const TypeInfo* operator()(std::string_view name) const {
        if (const TypeInfo* registered = sources.type(name)) return registered;
        const auto found = std::ranges::find(held, name, &TypeInfo::name);
        return found == held.end() ? nullptr : *found;
    }
};

void spell_path(DataNode& node, PathSpeller spell) {
    if (const auto address = node.as_string()) node = spell(*address);
}

SceneTree with_paths(SceneTree tree, const KnownTypes& types, PathSpeller spell) {
    const auto in_components = [&](std::span<DataNode> components) {
        for (DataNode& component : components) {
            const DataNode* name = component.find(type_key_of(component));
            if (const TypeInfo* type = types(name->as_string().value_or("")))
                spell_paths(*type, component, spell);
        }
    };
    in_components(list_of(tree.root, "settings"));
    for (DataNode& asset : list_of(tree.root, "preload")) spell_path(asset, spell);
    for_each_part(tree, [&](DataNode& part) {
        if (DataNode* prefab = part.find("prefab")) spell_path(*prefab, spell);
        in_components(list_of(part, "components"));
    });
    return tree;
}

/// Whether `text` is UTF-8, and does not declare that it is something else.
bool is_utf8_xml(std::string_view text) {
    const std::string start = ascii_lower(text.substr(0, text.find('>')));
    const bool names_encoding = start.find("<?xml") < 4 && start.find("encoding") != start.npos;
    return encoding_of(bytes_of(text)) == Encoding::utf8 && is_utf8(text) &&
           (!names_encoding || start.find("utf-8") != start.npos);
}

Result<std::string> revise(Bytes written, const SceneTree& before, const SceneTree& after,
                           TypeFinder types) {
    if (syntax_of(written) == DocumentSyntax::json)
        return revise_scene_json(written, before, after, types);
    if (is_utf8_xml(text_of(written)))
        return revise_scene_xml(text_of(written), before, after, types);
    GALLEY_LET(const std::string utf8, canonical_xml(written));
    return revise_scene_xml(utf8, before, after, types);
}

Result<Buffer> revise_bytes(Bytes written, const SceneTree& before, const SceneTree& after,
                            TypeFinder types) {
    if (before.root == after.root) return Buffer(written.begin(), written.end());
    GALLEY_LET(const std::string text, revise(written, before, after, types));
    return Buffer(text.begin(), text.end());
}

Result<SceneTree> read_text(Bytes bytes, SceneKind kind, LevelSources& sources) {
    GALLEY_LET(SceneDocument document, read_scene_document(bytes, kind, KnownTypes{sources}, {}));
    return std::move(document.tree);
}

/// Takes from `part`, which stands for `original`, the removal of what that does not have.
void drop_stale_removals(DataNode& part, const PrefabLink& prefab, Entity original,
                         LevelSources& sources, std::vector<Error>& losses) {
    std::vector<DataNode> kept;
    for (const DataNode& name : list_of(part, "remove")) {
        const std::string_view written = name.as_string().value_or("");
        const TypeInfo* type = sources.type(written);
        if (!type || component_named(prefab.prefab(), original, type->name)) {
            kept.push_back(name);
        } else {
            losses.push_back({ErrorCode::not_found,
                              concat("the prefab no longer has a ", written, " to remove"),
                              name.position()});
        }
    }
    if (kept.size() == list_of(part, "remove").size()) return;
    part.set("remove", DataNode::array(std::move(kept)));
    if (list_of(part, "remove").empty()) part.remove("remove");
}

void drop_stale(DataNode& instance, const PrefabLink& prefab, LevelSources& sources,
                std::vector<Error>& losses) {
    drop_stale_removals(instance, prefab, prefab.originals()[0], sources, losses);
    std::vector<DataNode> kept, orphans;
    for (DataNode& change : list_of(instance, "overrides")) {
        const DataNode* target = change.find("target");
        const std::string_view key = target ? target->as_string().value_or("") : "";
        const auto found = std::ranges::find(prefab.keys(), key);
        if (found != prefab.keys().end()) {
            const auto index = static_cast<std::size_t>(found - prefab.keys().begin());
            drop_stale_removals(change, prefab, prefab.originals()[index], sources, losses);
        }
        if (found != prefab.keys().end() || key.empty()) {
            kept.push_back(std::move(change));
            continue;
        }
        losses.push_back({ErrorCode::not_found,
                          concat("the prefab no longer has '", key, "' to override"),
                          target->position()});
        std::ranges::move(list_of(change, "children"), std::back_inserter(orphans));
    }
    if (!list_of(instance, "overrides").empty())
        instance.set("overrides", DataNode::array(std::move(kept)));
    for (DataNode& orphan : orphans) {
        if (!instance.find("children")) instance.set("children", DataNode::array());
        instance.find("children")->push_back(std::move(orphan));
    }
}

/// Calls `visit` for each instance in `tree` whose real prefab is there.
void for_each_instance(SceneTree& tree, LevelSources& sources,
                       FunctionRef<void(DataNode& instance, const PrefabLink& prefab)> visit) {
    for_each_part(tree, [&](DataNode& part) {
        const std::string_view path = string_at(part, "prefab");
        if (path.empty()) return;
        const Result<PrefabLink> prefab = sources.link(sources.address_of(path));
        if (prefab && !is_stand_in(*prefab)) visit(part, *prefab);
    });
}

void drop_stale_references(SceneTree& tree, LevelSources& sources, std::vector<Error>& losses) {
    const InnerReferences references(tree, sources);
    for_each_instance(tree, sources, [&](const DataNode& instance, const PrefabLink& prefab) {
        const std::string_view key =
            id_or_name(instance, prefab.prefab().name(prefab.originals()[0]));
        for (const auto& [named, object, field] : references.into(key)) {
            if (named != key || std::ranges::count(prefab.keys(), object) > 0) continue;
            losses.push_back({ErrorCode::not_found,
                              concat("the prefab no longer has '", object, "' to refer to"),
                              field->position()});
            *field = {};
        }
    });
}

} // namespace

void spell_paths(const TypeInfo& type, DataNode& node, PathSpeller spell) {
    if (type.kind == TypeInfo::Kind::asset) return spell_path(node, spell);
    if (type.kind == TypeInfo::Kind::optional) return spell_paths(*type.element, node, spell);
    if (type.element) {
        for (DataNode& item : node.items()) spell_paths(*type.element, item, spell);
    }
    for (const FieldInfo& field : type.fields) {
        if (DataNode* value = node.find(field.name)) spell_paths(*field.type, *value, spell);
    }
}

Result<LoadedScene> load_text(World& world, Bytes bytes, SceneKind kind, LevelSources& sources) {
    GALLEY_LET(SceneTree tree, read_text(bytes, kind, sources));
    GALLEY_LET(LoadedScene loaded, load_scene(world, std::move(tree), sources));
    Result<void> linked;
    world.each<Authoring>([&](Entity, Authoring& facts) {
        if (!facts.link) return;
        facts.prefab = sources.address_of(facts.prefab);
        const PrefabLink own(facts.link);
        const Result<PrefabLink> shared = sources.link(facts.prefab);
        if (!shared) linked = shared.error();
        if (shared)
            facts.link = shared->with({own.members().begin(), own.members().end()}).shared();
    });
    GALLEY_TRY(std::move(linked));
    return loaded;
}

Result<std::string> write_text(const World& world, Entity top, LevelSources& sources,
                               PathSpeller spell) {
    GALLEY_LET(SceneTree tree, trace_scene(world, {.top = top, .source_paths = true}));
    const KnownTypes types = {sources, world.component_types()};
    return write_traced_xml(with_paths(std::move(tree), types, spell), types);
}

Result<Buffer> cook_prefab(std::string_view text, LevelSources& sources) {
    GALLEY_LET(SceneTree tree, read_text(bytes_of(text), SceneKind::prefab, sources));
    World world;
    GALLEY_LET(const LoadedScene loaded,
               load_scene(world, std::move(tree), sources, {.purpose = LoadPurpose::cooking}));
    const auto key_of = [&](Entity entity) -> std::string_view {
        return loaded.keys[World::index_of(entity)];
    };
    return bake(world, {.top = loaded.top,
                        .name = world.find<Authoring>(loaded.top)->document->name,
                        .nesting = loaded.nesting,
                        .key_of = key_of});
}

Result<Buffer> WrittenText::revised(const World& world, LevelSources& sources) const {
    const auto trace_of = [&](const World& any) {
        const Entity top = kind_ == SceneKind::prefab ? any.first_child(any.root()) : Entity();
        return trace_scene(any, {.top = top, .source_paths = true});
    };
    if (!trace_) {
        World loaded;
        loaded.restore(loaded_);
        GALLEY_LET(trace_, trace_of(loaded));
    }
    GALLEY_LET(SceneTree now, trace_of(world));
    const KnownTypes types = {sources, world.component_types()};
    const auto spell = [&](std::string_view address) { return sources.path_of(address); };
    return revise_bytes(bytes_, with_paths(*trace_, types, spell),
                        with_paths(std::move(now), types, spell), types);
}

/// A field that names a lost object goes the same way as an override of it.
Result<MendedText> drop_stale_overrides(Bytes bytes, SceneKind kind, LevelSources& sources) {
    GALLEY_LET(SceneTree before, read_text(bytes, kind, sources));
    // The tree as it is written stands in for a trace. What XML calls these, a trace does not.
    before.root.remove("Version");
    before.root.remove("Name");
    std::uint32_t count = 0;
    for_each_part(before, [&](DataNode& part) {
        if (part.is_object() && !part.find("target")) part.set(std::string(entity_key), ++count);
    });

    SceneTree after = before;
    MendedText mended;
    drop_stale_references(after, sources, mended.losses);
    for_each_instance(after, sources, [&](DataNode& instance, const PrefabLink& prefab) {
        drop_stale(instance, prefab, sources, mended.losses);
    });
    if (mended.losses.empty()) return mended;
    GALLEY_LET(mended.bytes, revise_bytes(bytes, before, after, KnownTypes{sources}));
    return mended;
}

} // namespace galley::editor
