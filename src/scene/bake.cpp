// Baking and hashing. Both number the entities in hierarchy order and write the components as
// records in that order, which leaves nothing of handles, rows or layouts in memory.
#include <galley/scene/instancing.h>

#include "scene/world_state.h"

#include <galley/core/text.h>
#include <galley_internal/scene/authoring.h>

#include <algorithm>

namespace galley {
namespace {

using detail::WorldState;

/// Entities in the order in which they are written, and the way back.
class Numbering {
public:
    explicit Numbering(const World& world) : index_by_slot_(world.index_limit(), Entity().id) {}

    std::uint32_t add(Entity entity) {
        entities_.push_back(entity);
        return index_by_slot_[World::index_of(entity)] =
                   static_cast<std::uint32_t>(entities_.size() - 1);
    }

    [[nodiscard]] std::span<const Entity> entities() const { return entities_; }

    /// `entity` with its index as its id; none if it has none.
    Entity operator()(Entity entity) const {
        const std::size_t slot = World::index_of(entity);
        const Entity index = slot < index_by_slot_.size() ? Entity{index_by_slot_[slot]} : Entity();
        return index && entities_[index.id] == entity ? index : Entity();
    }

private:
    std::vector<Entity> entities_;
    std::vector<std::uint32_t> index_by_slot_;
};

/// The components of numbered entities, and settings, as records.
class Columns {
public:
    Columns(const World& world, const Numbering& numbering, bool with_settings) {
        for (const auto& [name, pool] : WorldState::of(world).pools.by_name()) {
            if (name == type_of<Authoring>().name) continue;
            add_column(pool, numbering);
            const void* setting = pool.find(world.root());
            if (!setting || !with_settings) continue;
            settings.push_back({add_type(pool.type())});
            writer.write(pool.type(), setting, settings.back().records, numbering);
        }
    }

    RecordWriter writer;
    std::vector<ColumnContent> columns;
    std::vector<ColumnContent> settings;
    std::map<std::uint32_t, const TypeInfo*> types; ///< by `ColumnContent::type`

private:
    std::uint32_t add_type(const TypeInfo& type) {
        return types.emplace(writer.add_type(type), &type).first->first;
    }

    void add_column(const ComponentPool& pool, const Numbering& numbering) {
        std::vector<std::uint32_t> owners;
        for (const Entity entity : pool.owners()) {
            if (const Entity index = numbering(entity)) owners.push_back(index.id);
        }
        if (owners.empty()) return;
        if (!std::ranges::is_sorted(owners)) std::ranges::sort(owners);

        ColumnContent column = {add_type(pool.type()), std::move(owners)};
        column.records.reserve(column.owners.size() * pool.type().least_record_size);
        for (const std::uint32_t owner : column.owners) {
            writer.write(pool.type(), pool.find(numbering.entities()[owner]), column.records,
                         numbering);
        }
        columns.push_back(std::move(column));
    }
};

/// Where an entity goes once the folders above it are gone.
struct Placement {
    std::optional<std::uint32_t> parent;
    bool active = true;
};

/// Numbers what is baked of `top` and below it, and gives each one's placement.
std::vector<Placement> place(const World& world, Entity top, Numbering& numbering) {
    struct Ancestor {
        Entity entity;
        Placement of_children;
    };
    std::vector<Ancestor> path = {{world.parent(top), {}}};
    std::vector<Placement> placements;
    for (Entity entity = top; entity;) {
        const bool is_root = entity == world.root();
        const Authoring* authoring = is_root ? nullptr : world.find<Authoring>(entity);
        if (authoring && authoring->editor_only) {
            entity = world.after_subtree(entity, top);
            continue;
        }
        while (path.back().entity != world.parent(entity)) path.pop_back();
        Placement placement = path.back().of_children;
        placement.active = placement.active && world.is_active(entity);
        if (is_root || (authoring && authoring->folder)) {
            path.push_back({entity, placement});
        } else {
            placements.push_back(placement);
            path.push_back({entity, {numbering.add(entity)}});
        }
        const Entity child = world.first_child(entity);
        entity = child ? child : world.after_subtree(entity, top);
    }
    return placements;
}

Result<void> check_top(const World& world, Entity top) {
    if (!world.contains(top))
        return Error{ErrorCode::not_found, "the top of the prefab is no longer in the world"};
    const Authoring* authoring = world.find<Authoring>(top);
    if (!authoring || (!authoring->folder && !authoring->editor_only)) return {};
    return Error{ErrorCode::invalid,
                 concat("'", world.name(top), "' cannot be the top of a prefab: it is ",
                        authoring->editor_only ? "editor-only" : "a folder")};
}

} // namespace

Result<Buffer> bake(const World& world, const BakeOptions& options) {
    const Entity top = options.top ? options.top : world.root();
    const bool is_level = top == world.root();
    if (!is_level) GALLEY_TRY(check_top(world, top));

    Numbering numbering(world);
    const std::vector<Placement> placements = place(world, top, numbering);
    Columns records(world, numbering, is_level);
    for (const RecordAsset& asset : options.preload) records.writer.add_asset(asset);

    std::vector<std::string_view> tags;
    const auto entity_at = [&](std::size_t index) -> SceneEntity {
        const Entity entity = numbering.entities()[index];
        const std::span<const std::string> own_tags = world.tags(entity);
        tags.assign(own_tags.begin(), own_tags.end());
        return {world.name(entity), placements[index].parent, tags, placements[index].active};
    };
    const auto key_at = [&](std::size_t i) { return options.key_of(numbering.entities()[i]); };
    const Buffer schema = records.writer.schema();
    SceneContent scene = {.kind = is_level ? SceneKind::level : SceneKind::prefab,
                          .name = options.name,
                          .nesting = options.nesting,
                          .entity_count = placements.size(),
                          .entity = entity_at,
                          .columns = records.columns,
                          .settings = records.settings,
                          .schema = schema};
    if (options.key_of) scene.key = key_at;
    return write_scene(scene);
}

Digest World::hash() const {
    Numbering numbering(*this);
    Buffer facts;
    ByteWriter out(facts);
    out.varint(size());
    for (const Entity entity : descendants(root())) {
        numbering.add(entity);
        out.value(numbering(parent(entity)));
        out.text(name(entity));
        out.value(is_active(entity));
        out.varint(tags(entity).size());
        for (const std::string& tag : tags(entity)) out.text(tag);
    }

    // Not the schema itself: the names of nested types are no part of a shape.
    const Columns records(*this, numbering, true);
    for (const auto* group : {&records.columns, &records.settings}) {
        out.varint(group->size());
        for (const ColumnContent& column : *group) {
            const TypeInfo& type = *records.types.at(column.type);
            out.text(type.name);
            out.value(type.signature);
            out.value(sha256(bytes_of(std::span(column.owners))));
            out.value(sha256(column.records));
        }
    }
    for (const RecordAsset& asset : records.writer.assets()) out.text(asset.address);
    return sha256(facts);
}

} // namespace galley
