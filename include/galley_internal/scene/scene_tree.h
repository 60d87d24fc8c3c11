// A prefab or a level as a `DataNode`, in the shape that a JSON level has. It stands between every
// syntax and the world, so the game, the editor and the cooker read a document with the same code:
//
//     XML <-> SceneTree <-> World <-> cooked bytes
#pragma once

#include <galley/formats/scene.h>
#include <galley/scene/world.h>
#include <galley_internal/data/typed_node.h>

namespace galley {

class XmlDocument;

/// A document, not yet checked.
struct SceneTree {
    SceneKind kind = SceneKind::level;
    DataNode root = {};
};

/// The registered type that is or was called `name`, or null.
using TypeFinder = FunctionRef<const TypeInfo*(std::string_view name)>;

/// Reads a `<Prefab>` or a `<Level>`. The attributes of an unknown component stay strings.
[[nodiscard]] Result<SceneTree> read_scene_xml(const XmlDocument& xml, TypeFinder find_type);

/// The inverse, for a tree that `save_scene` made.
[[nodiscard]] Result<std::string> write_scene_xml(const SceneTree& tree, TypeFinder find_type);

/// The keys that each kind of part may have, as the fields of a struct.
struct PartTypes {
    const TypeInfo& object;
    const TypeInfo& folder;
    const TypeInfo& change; ///< an override
};
[[nodiscard]] PartTypes part_types();

/// Visits each object, folder and override of `tree` in the document's order, before what it holds.
void for_each_part(SceneTree& tree, FunctionRef<void(DataNode& part)> visit);

/// What the names in a document lead to. Each `text` is a string with its position.
class SceneSources {
public:
    virtual ~SceneSources() = default;

    /// See `TypeFinder`.
    [[nodiscard]] virtual const TypeInfo* type(std::string_view name) = 0;

    /// The names of all types, for a suggestion.
    [[nodiscard]] virtual std::vector<std::string> type_names() = 0;

    /// Whether a cook may leave out a component whose type, called `name`, is unknown.
    [[nodiscard]] virtual bool does_without(const DataNode& /*name*/) { return false; }

    /// What a field of the type `reference` is to hold.
    [[nodiscard]] virtual Result<std::string> asset(const TypeInfo& reference,
                                                    const DataNode& text) = 0;

    /// The cooked prefab of an instance. It is asked once for each text, before anything is made,
    /// and the view's bytes must last until loading ends.
    [[nodiscard]] virtual Result<PrefabView> prefab(const DataNode& text) = 0;

    /// Is told how many entities there will be, before any is made, and may refuse.
    [[nodiscard]] virtual Result<void> expect_entities(std::size_t /*count*/) { return {}; }
};

/// What a document is loaded for.
enum class LoadPurpose : std::uint8_t {
    editing, ///< all is kept, so that saving gives it back
    cooking, ///< what is unknown is an error, and what is editor-only is not even looked at
};

/// How a tree enters a world.
struct LoadOptions {
    Entity parent = {}; ///< of the top-level entities; none means the root
    LoadPurpose purpose = LoadPurpose::editing;
    std::uint32_t max_prefab_nesting = 64;
    std::uint32_t max_entities = 10'000'000; ///< with every instance expanded
};

/// What `load_scene` made.
struct LoadedScene {
    Entity top = {};           ///< of a prefab
    std::uint32_t nesting = 1; ///< see `SceneView::nesting`

    /// Of a prefab that is loaded for cooking: each `SceneView::key`, by `World::index_of`.
    std::vector<std::string> keys = {};
};

/// Checks `tree` and makes its entities. An error has its place, and leaves the world as it was.
[[nodiscard]] Result<LoadedScene> load_scene(World& world, SceneTree tree, SceneSources& sources,
                                             const LoadOptions& options = {});

/// What is saved, and for whom.
struct SaveOptions {
    Entity top = {};           ///< of a prefab; none saves the world as a level
    bool source_paths = false; ///< whether a reference may be something other than an address
    std::uint32_t max_nesting = 1024;
};

/// An instance is written as its prefab and what differs from that, unless its objects have been
/// rearranged. What would not load again is an error: a `limit` one for too deep a hierarchy.
[[nodiscard]] Result<SceneTree> save_scene(const World& world, const SaveOptions& options = {});

} // namespace galley
