// Between a world and the cooked form of a level or a prefab.
#pragma once

#include <galley/formats/scene.h>
#include <galley/scene/world.h>

#include <functional>

namespace galley {

/// What to bake, and what to say of it.
struct BakeOptions {
    /// Makes a prefab of this entity and its descendants. None makes a level of the whole world,
    /// with its settings.
    Entity top = {};

    std::string_view name = {};                ///< see `SceneView::name`
    std::uint32_t nesting = 1;                 ///< see `SceneView::nesting`
    std::span<const RecordAsset> preload = {}; ///< to stage besides what the components name

    /// Gives each baked entity's `SceneView::key`, which must stay valid until the next call.
    std::function<std::string_view(Entity)> key_of = {};
};

/// The payload of a `LVL` or a `PFB`. Equal worlds give equal bytes, whatever their handles.
///
/// It drops what a document has for editors: the component "Authoring", an editor-only entity with
/// its descendants, and a folder, whose children take its place and are inactive if it was. A
/// reference to an entity that is not baked becomes none. It fails if `top` is stale or would be
/// dropped.
[[nodiscard]] Result<Buffer> bake(const World& world, const BakeOptions& options = {});

/// What becomes of components and settings whose type is not registered.
enum class UnknownComponents : std::uint8_t {
    refuse, ///< an error names the type
    skip,   ///< they are left out

    /// They get the world's type of that name, or else the run-time type that the scene's schema
    /// gives, which the world then keeps alive.
    keep,
};

/// Where a scene goes, and how.
struct InstanceOptions {
    Entity parent = {}; ///< its top-level entities become the last children; none means the root
    UnknownComponents unknown = UnknownComponents::refuse;
};

/// Makes the entities of `scene` in `world`, and gives them by their indices in `scene`: a prefab's
/// top comes first. References between them lead to the new entities. A level's settings replace
/// those of their types on the root. The world needs `scene` and its bytes no longer.
///
/// Types are found by their names and former names, and read as `RecordSchema::read` does. After an
/// error the world is as it was.
[[nodiscard]] Result<std::vector<Entity>> instantiate(World& world, const SceneView& scene,
                                                      const TypeRegistry& types,
                                                      const InstanceOptions& options = {});

} // namespace galley
