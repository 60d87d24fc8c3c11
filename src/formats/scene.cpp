#include <galley/formats/scene.h>

#include "formats/records.h"
#include "formats/scene_records.h"

#include <galley/data/any_value.h>

#include <algorithm>

namespace galley {
namespace scene_records {

struct Records {
    HeadRecord head;
    EntityRecord entity;
    ColumnRecord column;
};

static void describe(StructType<HeadRecord>& type) {
    type.field("nesting", &HeadRecord::nesting, {});
}

static void describe(StructType<EntityRecord>& type) {
    type.field("parent", &EntityRecord::parent, {})
        .field("name_end", &EntityRecord::name_end, {})
        .field("tag_set", &EntityRecord::tag_set, {})
        .field("active", &EntityRecord::active, {});
}

static void describe(StructType<ColumnRecord>& type) {
    type.field("type", &ColumnRecord::type, {})
        .field("owner_count", &ColumnRecord::owner_count, {})
        .field("size", &ColumnRecord::size, {});
}

static void describe(StructType<Records>& type) {
    type.field("head", &Records::head, {})
        .field("ENTS", &Records::entity, {})
        .field("COLS", &Records::column, {});
}

} // namespace scene_records

using namespace scene_records;

struct SceneView::Parts {
    Result<void> read_head(const ChunkView& chunks);
    Result<void> read_tags(const ChunkView& chunks);
    Result<void> read_entities(const ChunkView& chunks);
    Result<void> read_keys(const ChunkView& chunks);
    Result<void> read_columns(const ChunkView& chunks);

    SceneKind kind = SceneKind::level;
    std::string_view name;
    std::uint32_t nesting = 1;

    std::span<const EntityRecord> entities;
    std::string_view names;
    std::vector<std::string_view> tags;
    std::vector<std::size_t> tag_starts = {0, 0}; ///< of each set in `tags`, then the end
    std::span<const std::uint32_t> key_ends;
    std::string_view keys;

    RecordSchema schema;
    std::vector<SceneColumn> columns;
    std::vector<SceneColumn> settings;
};

namespace {

Error damaged(std::string_view fault) {
    return records::damaged("scene", fault);
}

std::string_view name_of(SceneKind kind) {
    return kind == SceneKind::level ? "level" : "prefab";
}

Bytes bytes_in(const ChunkView& chunks, ChunkTag tag) {
    return chunks.find(tag).value_or(Bytes());
}

std::size_t record_count(const SceneColumn& column) {
    return std::max<std::size_t>(column.owners.size(), 1);
}

/// Whether each of `values` is above the one before.
template <class Range>
bool rises(const Range& values) {
    return std::ranges::adjacent_find(values, std::greater_equal<>()) == values.end();
}

/// Whether entity `index` may have `parent` in hierarchy order, where those before it are sound. It
/// walks up through subtrees that end here, so all calls together take linear time.
bool is_in_order(std::span<const EntityRecord> entities, std::uint32_t index) {
    const std::uint32_t parent = entities[index].parent;
    std::uint32_t ancestor = index - 1;
    while (ancestor != parent && ancestor != no_parent) ancestor = entities[ancestor].parent;
    return ancestor == parent;
}

/// Cuts the owners and records of one column after another off their chunks.
struct ColumnCutter {
    const RecordSchema& schema;
    std::size_t entity_count;
    std::span<const std::uint32_t> owners;
    Bytes values;

    Result<std::vector<SceneColumn>> cut(std::span<const ColumnRecord> table, bool are_settings) {
        std::vector<SceneColumn> columns;
        for (const ColumnRecord& record : table) {
            if (record.type >= schema.types().size() || record.owner_count > owners.size() ||
                record.size > values.size() || (record.owner_count == 0) != are_settings) {
                return damaged(concat("column ", columns.size(), " is malformed"));
            }
            const SceneColumn column = {schema.types()[record.type],
                                        owners.first(record.owner_count),
                                        values.first(static_cast<std::size_t>(record.size))};
            owners = owners.subspan(column.owners.size());
            values = values.subspan(column.records.size());

            if (column.type->kind != TypeInfo::Kind::structure || column.type->name.empty() ||
                (!columns.empty() && column.type->name <= columns.back().type->name))
                return damaged(concat("column ", columns.size(), " is of no fit type"));
            if (!rises(column.owners) || (!are_settings && column.owners.back() >= entity_count))
                return damaged(concat("the owners of ", column.type->name, " are malformed"));
            if (!has_sound_records(column))
                return damaged(concat("the records of ", column.type->name, " are malformed"));
            columns.push_back(column);
        }
        return columns;
    }

    [[nodiscard]] bool has_sound_records(const SceneColumn& column) const {
        const TypeInfo& type = *column.type;
        if (type.packed)
            return column.records.size() == std::uint64_t{type.size} * record_count(column);

        bool sound = true;
        const auto check_index = [&](Entity entity) {
            sound = sound && entity.id < entity_count;
            return entity;
        };
        AnyValue trial(type);
        ByteReader in(column.records);
        for (std::size_t left = record_count(column); left > 0 && sound; --left) {
            if (!schema.read(type, in, type, trial.get(), check_index)) return false;
        }
        return sound && in.rest().empty();
    }
};

} // namespace

Result<void> SceneView::Parts::read_head(const ChunkView& chunks) {
    kind = chunks.find(head_tag(SceneKind::prefab)) ? SceneKind::prefab : SceneKind::level;
    GALLEY_LET(const auto head, records::head_of<HeadRecord>(chunks, head_tag(kind), "scene"));
    nesting = head.nesting;
    name = text_of(bytes_in(chunks, "NAME"));
    return {};
}

Result<void> SceneView::Parts::read_tags(const ChunkView& chunks) {
    for (ByteReader in(bytes_in(chunks, "TAGS")); !in.rest().empty();) {
        for (std::size_t left = in.count(); left > 0; --left) tags.push_back(in.text());
        if (!in.ok() || !rises(std::span(tags).subspan(tag_starts.back())))
            return damaged(concat("set ", tag_starts.size() - 1, " of its tags is malformed"));
        tag_starts.push_back(tags.size());
    }
    return {};
}

Result<void> SceneView::Parts::read_entities(const ChunkView& chunks) {
    GALLEY_LET(entities, chunks.array<EntityRecord>("ENTS"));
    if (entities.size() >= no_parent) return damaged("it has more entities than indices");
    names = text_of(bytes_in(chunks, "TEXT"));

    std::uint32_t name_start = 0;
    std::size_t tops = 0;
    for (std::uint32_t i = 0; i < entities.size(); ++i) {
        const EntityRecord& entity = entities[i];
        if (entity.name_end < name_start || entity.tag_set >= tag_starts.size() - 1 ||
            entity.active > 1 || !is_in_order(entities, i)) {
            return damaged(concat("entity ", i, " is malformed"));
        }
        name_start = entity.name_end;
        if (entity.parent == no_parent) ++tops;
    }
    if (name_start != names.size()) return damaged("its names do not fill their chunk");
    if (kind == SceneKind::prefab && tops != 1) return damaged("a prefab must have one top");
    return {};
}

Result<void> SceneView::Parts::read_keys(const ChunkView& chunks) {
    GALLEY_LET(key_ends, chunks.array<std::uint32_t>("KEYS"));
    keys = text_of(bytes_in(chunks, "KTXT"));
    if (key_ends.empty()) return {};
    if (key_ends.size() != entities.size() || !std::ranges::is_sorted(key_ends) ||
        key_ends.back() != keys.size()) {
        return damaged("its keys are malformed");
    }
    return {};
}

Result<void> SceneView::Parts::read_columns(const ChunkView& chunks) {
    GALLEY_LET(schema, RecordSchema::open(bytes_in(chunks, "SCHM")));
    GALLEY_LET(const auto column_table, chunks.array<ColumnRecord>("COLS"));
    GALLEY_LET(const auto setting_table, chunks.array<ColumnRecord>("SETS"));
    GALLEY_LET(const auto owners, chunks.array<std::uint32_t>("OWNR"));
    if (kind == SceneKind::prefab && !setting_table.empty())
        return damaged("a prefab may have no settings");

    ColumnCutter cutter = {schema, entities.size(), owners, bytes_in(chunks, "RECS")};
    GALLEY_LET(columns, cutter.cut(column_table, false));
    GALLEY_LET(settings, cutter.cut(setting_table, true));
    if (!cutter.owners.empty() || !cutter.values.empty())
        return damaged("its columns do not fill their chunks");
    return {};
}

Result<SceneView> SceneView::open(Bytes payload) {
    GALLEY_LET(const ChunkView chunks, ChunkView::open(payload));
    auto parts = std::make_shared<Parts>();
    GALLEY_TRY(parts->read_head(chunks));
    GALLEY_TRY(parts->read_tags(chunks));
    GALLEY_TRY(parts->read_entities(chunks));
    GALLEY_TRY(parts->read_keys(chunks));
    GALLEY_TRY(parts->read_columns(chunks));
    return SceneView(std::move(parts));
}

Result<SceneView> SceneView::open_as(SceneKind kind, Bytes payload) {
    GALLEY_LET(SceneView scene, open(payload));
    if (scene.kind() == kind) return scene;
    return Error{ErrorCode::wrong_type, concat("it was asked for as a ", name_of(kind),
                                               ", and is a ", name_of(scene.kind()))};
}

AssetType LevelView::type() {
    return {"LVL", 1, type_of<Records>().signature};
}

AssetType PrefabView::type() {
    return {"PFB", 1, type_of<Records>().signature};
}

Result<LevelView> LevelView::open(Bytes payload) {
    GALLEY_LET(const SceneView scene, open_as(SceneKind::level, payload));
    return LevelView(scene);
}

Result<PrefabView> PrefabView::open(Bytes payload) {
    GALLEY_LET(const SceneView scene, open_as(SceneKind::prefab, payload));
    return PrefabView(scene);
}

SceneKind SceneView::kind() const {
    return parts_->kind;
}

std::string_view SceneView::name() const {
    return parts_->name;
}

std::uint32_t SceneView::nesting() const {
    return parts_->nesting;
}

std::size_t SceneView::entity_count() const {
    return parts_->entities.size();
}

SceneEntity SceneView::entity(std::size_t index) const {
    assert(index < entity_count());
    const EntityRecord& record = parts_->entities[index];
    const std::uint32_t name_start = index == 0 ? 0 : parts_->entities[index - 1].name_end;
    const std::string_view* tags = parts_->tags.data();
    return {.name = {parts_->names.data() + name_start, record.name_end - name_start},
            .parent = record.parent == no_parent ? std::nullopt : std::optional(record.parent),
            .tags = {tags + parts_->tag_starts[record.tag_set],
                     tags + parts_->tag_starts[record.tag_set + std::size_t{1}]},
            .active = record.active != 0,
            .tag_set = record.tag_set};
}

std::size_t SceneView::tag_set_count() const {
    return parts_->tag_starts.size() - 1;
}

std::string_view SceneView::key(std::size_t index) const {
    assert(index < entity_count());
    if (parts_->key_ends.empty()) return {};
    const std::uint32_t start = index == 0 ? 0 : parts_->key_ends[index - 1];
    return parts_->keys.substr(start, parts_->key_ends[index] - start);
}

std::span<const SceneColumn> SceneView::columns() const {
    return parts_->columns;
}

std::span<const SceneColumn> SceneView::settings() const {
    return parts_->settings;
}

const RecordSchema& SceneView::schema() const {
    return parts_->schema;
}

Result<void> SceneView::each(const SceneColumn& column, const TypeInfo& wanted,
                             FunctionRef<void(std::uint32_t, void*)> visit) const {
    AnyValue value(wanted);
    ByteReader in(column.records);
    for (std::size_t i = 0; i < record_count(column); ++i) {
        GALLEY_TRY(schema().read(*column.type, in, wanted, value.get()));
        visit(column.owners.empty() ? no_owner : column.owners[i], value.get());
        wanted.lifetime.destroy(wanted, value.get());
        wanted.lifetime.construct(wanted, value.get());
    }
    return {};
}

void SceneView::each_node(const SceneColumn& column,
                          FunctionRef<void(std::uint32_t, const DataNode&)> visit) const {
    [[maybe_unused]] const Result<void> done =
        each(column, *column.type, [&](std::uint32_t owner, const void* value) {
            visit(owner, to_node(*column.type, value));
        });
    assert(done && "open has read it once");
}

Result<void> SceneView::each_named(std::span<const SceneColumn> among, const TypeInfo& wanted,
                                   FunctionRef<void(std::uint32_t, void*)> visit) const {
    for (const SceneColumn& column : among) {
        const std::string& name = column.type->name;
        if (wanted.answers_to(name)) GALLEY_TRY(each(column, wanted, visit));
    }
    return {};
}

} // namespace galley
