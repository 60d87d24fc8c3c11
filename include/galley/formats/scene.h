// A `LVL` or `PFB` payload: entities in hierarchy order, and their components in one column of
// records for each type. A column is loaded in one go, with one look-up of its type, and by
// `memcpy` if that is packed; components stored with their entity would cost a look-up each.
//
//   LEVL or PRFB  one record: the nesting
//   NAME          the characters of the scene's name
//   ENTS          one record an entity: its parent, where its name ends, its set of tags, its flag
//   TEXT          the characters of the entities' names, back to back
//   TAGS          the sets of tags from number 1 on, each a varint count and its tags as strings
//   SCHM          the schema of all records, with the assets to stage
//   COLS, SETS    one record a column, and a setting: its type, its count of owners, its size
//   OWNR          each column's owners as u32 indices, back to back
//   RECS          the records of each column, then of each setting, back to back
//   KEYS, KTXT    optional: where each entity's key ends, as u32, and their characters
//
// <galley/data/record.h> has the layout of the schema and the records. In a record, an entity is
// its index.

#pragma once

#include <galley/data/record.h>
#include <galley/data/type.h>
#include <galley/formats/asset_type.h>

#include <functional>

namespace galley {

/// Which of the two a scene is.
enum class SceneKind : std::uint8_t {
    level,  ///< any number of top-level entities, and settings
    prefab, ///< one top-level entity, and no settings
};

/// An entity of a scene.
struct SceneEntity {
    std::string_view name;
    std::optional<std::uint32_t> parent;    ///< below this entity's own index
    std::span<const std::string_view> tags; ///< sorted by their bytes, each once
    bool active = true;

    /// The same for entities with the same tags, and below `SceneView::tag_set_count`; 0 for no
    /// tags. So a reader can convert each set once. `write_scene` works it out.
    std::uint32_t tag_set = 0;
};

/// All the components of one type, or one setting.
struct SceneColumn {
    const TypeInfo* type = nullptr;        ///< as it was written: a struct
    std::span<const std::uint32_t> owners; ///< indices of entities, rising; none for a setting
    Bytes records;                         ///< one for each owner, or the setting's
};

/// A cooked level or prefab, viewed in place. Valid while the bytes that it was opened on live;
/// what it gives also needs the view or a copy to live. An engine with entities of its own reads it
/// so:
///
///     for (std::size_t i = 0; i < level.entity_count(); ++i) spawn(level.entity(i));
///     GALLEY_TRY(level.each<Buoy>([&](std::uint32_t owner, Buoy& buoy) { attach(owner, buoy); }));
///
/// In the values that it gives, an `Entity` is none or has an index as its id.
class SceneView {
public:
    /// What a setting has in place of an owner.
    static constexpr std::uint32_t no_owner = 0xFFFFFFFF;

    /// Takes either kind. Checks every offset, index and record, so `payload` may be untrusted.
    [[nodiscard]] static Result<SceneView> open(Bytes payload);

    /// Whether it is a level or a prefab.
    [[nodiscard]] SceneKind kind() const;

    /// As its document gives it; may be empty.
    [[nodiscard]] std::string_view name() const;

    /// How deep its documents nested: 1 if it had no instance of a prefab inside.
    [[nodiscard]] std::uint32_t nesting() const;

    /// The number of entities.
    [[nodiscard]] std::size_t entity_count() const;

    /// Each entity comes before its children, and those before its next sibling. `index` must be
    /// below `entity_count()`.
    [[nodiscard]] SceneEntity entity(std::size_t index) const;

    /// See `SceneEntity::tag_set`.
    [[nodiscard]] std::size_t tag_set_count() const;

    /// The text by which overrides and references name an entity; empty if the scene has no keys.
    /// `index` must be below `entity_count()`.
    [[nodiscard]] std::string_view key(std::size_t index) const;

    /// Sorted by the names of their types, which all differ.
    [[nodiscard]] std::span<const SceneColumn> columns() const;
    [[nodiscard]] std::span<const SceneColumn> settings() const;

    /// What to stage with it: the assets that its records name, and further ones to preload.
    [[nodiscard]] std::span<const RecordAsset> assets() const { return schema().assets(); }

    /// Of all its records.
    [[nodiscard]] const RecordSchema& schema() const;

    /// Calls `visit(owner, value)` for each record of `column`, one of its columns or settings, as
    /// a value of `wanted` that may be moved from. It fails as `RecordSchema::read` does.
    [[nodiscard]] Result<void> each(const SceneColumn& column, const TypeInfo& wanted,
                                    FunctionRef<void(std::uint32_t, void*)> visit) const;

    /// The same in canonical form, for a program that lacks the type.
    void each_node(const SceneColumn& column,
                   FunctionRef<void(std::uint32_t, const DataNode&)> visit) const;

    /// Calls `visit(owner, T&)` for each component whose type has a name that `T` has or had.
    template <class T, class Visit>
    [[nodiscard]] Result<void> each(Visit&& visit) const {
        return each_named(columns(), type_of<T>(), [&visit](std::uint32_t owner, void* value) {
            visit(owner, *static_cast<T*>(value));
        });
    }

    /// The setting whose type has a name that `T` has or had; the defaults if there is none.
    template <class T>
    [[nodiscard]] Result<T> setting() const {
        T setting = T();
        GALLEY_TRY(each_named(settings(), type_of<T>(), [&setting](std::uint32_t, void* value) {
            setting = std::move(*static_cast<T*>(value));
        }));
        return setting;
    }

protected:
    /// It is `wrong_type` if `payload` is of the other kind.
    [[nodiscard]] static Result<SceneView> open_as(SceneKind kind, Bytes payload);

private:
    struct Parts;

    explicit SceneView(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}
    Result<void> each_named(std::span<const SceneColumn> among, const TypeInfo& wanted,
                            FunctionRef<void(std::uint32_t, void*)> visit) const;

    std::shared_ptr<const Parts> parts_;
};

/// A scene that is known to be a level.
class LevelView : public SceneView {
public:
    /// What a catalog must say of an asset for it to be opened as this.
    [[nodiscard]] static AssetType type();

    /// As `SceneView::open`, but a prefab is `wrong_type`.
    [[nodiscard]] static Result<LevelView> open(Bytes payload);

private:
    explicit LevelView(const SceneView& scene) : SceneView(scene) {}
};

/// A scene that is known to be a prefab. Entity 0 is its top.
class PrefabView : public SceneView {
public:
    /// What a catalog must say of an asset for it to be opened as this.
    [[nodiscard]] static AssetType type();

    /// As `SceneView::open`, but a level is `wrong_type`.
    [[nodiscard]] static Result<PrefabView> open(Bytes payload);

private:
    explicit PrefabView(const SceneView& scene) : SceneView(scene) {}
};

/// A column or a setting, to be written.
struct ColumnContent {
    std::uint32_t type = 0; ///< from `RecordWriter::add_type`
    std::vector<std::uint32_t> owners = {};
    Buffer records = {};
};

/// All that a scene is written from, in the order in which `SceneView` gives it.
struct SceneContent {
    SceneKind kind = SceneKind::level;
    std::string_view name = {};
    std::uint32_t nesting = 1;
    std::size_t entity_count = 0;

    /// Both are called once for each index, in order. What they give must last until the next call.
    std::function<SceneEntity(std::size_t)> entity = {};
    std::function<std::string_view(std::size_t)> key = {}; ///< optional

    std::span<const ColumnContent> columns = {};
    std::span<const ColumnContent> settings = {};
    Bytes schema = {}; ///< from `RecordWriter::schema`
};

/// A payload for `SceneView`. It is a `limit` error if the names or the keys pass 4 GiB.
[[nodiscard]] Result<Buffer> write_scene(const SceneContent& scene);

} // namespace galley
