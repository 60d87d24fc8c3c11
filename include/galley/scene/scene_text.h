// Prefabs and levels as text, in both directions. docs/levels.md describes the documents.
//
//     GALLEY_LET(const std::string xml, save_prefab(world, buoy));
//     GALLEY_LET(const Entity twin, load_prefab(elsewhere, bytes_of(xml), types));
#pragma once

#include <galley/formats/scene.h>
#include <galley/scene/world.h>

#include <functional>

namespace galley {

/// How text enters a world. Saving heeds only `source_paths`.
struct TextOptions {
    /// The new top-level entities become its last children. None means the root.
    Entity parent = {};

    /// Gives the cooked prefab that an instance names. An error, such as `pending` while it loads,
    /// is passed on. Without it, a document with an instance is an error.
    std::function<Result<PrefabView>(std::string_view address)> find_prefab = {};

    /// For an editor: whether a reference may be a source's path, which then stays as it is. A game
    /// takes only `assets:/` addresses.
    bool source_paths = false;
};

/// Makes the entities of a `<Prefab>` document, and gives the top one. What `types` lacks is kept
/// for saving, in components called "Authoring". `xml` may be untrusted; after an error the world
/// is as it was.
[[nodiscard]] Result<Entity> load_prefab(World& world, Bytes xml, const TypeRegistry& types,
                                         const TextOptions& options = {});

/// The same for a `<Level>`, whose settings replace those of their types on the root.
[[nodiscard]] Result<void> load_level(World& world, Bytes xml, const TypeRegistry& types,
                                      const TextOptions& options = {});

/// `top` and its descendants as a `<Prefab>`. A reference to an entity outside them becomes none. A
/// value that would not load again, such as NaN, is an error that names its entity.
[[nodiscard]] Result<std::string> save_prefab(const World& world, Entity top,
                                              const TextOptions& options = {});

/// The whole world with its settings as a `<Level>`, by the same rules.
[[nodiscard]] Result<std::string> save_level(const World& world, const TextOptions& options = {});

} // namespace galley
