#pragma once

#include <galley/data/type.h>

#include <memory>

namespace galley {

namespace detail {
struct InstanceLink;
} // namespace detail

/// What a document says of itself. It lies on a prefab's top entity, and on the root for a level.
struct DocumentFacts {
    std::string name = {};
    std::vector<std::string> preload = {}; ///< assets to stage that no component names
    DataNode unknown_keys = {};
};

/// What an editor knows of an entity and a game does not. Loading a document adds it where there is
/// something to say, and saving writes it back. `World::hash` ignores it, and `bake` drops it.
struct Authoring {
    std::string id = {};
    bool folder = false;
    bool editor_only = false;

    /// Of the top of an instance: its prefab, as the document names it, and what that held. Without
    /// the link, the instance is saved as ordinary objects.
    std::string prefab = {};
    std::shared_ptr<const detail::InstanceLink> link = {};

    /// Of an entity of an instance: what its document overrides, which is saved even where it
    /// equals the prefab's. An object with `name`, `isActive` and `tags`, and with the names of
    /// fields under `components` and the component's name. To revert a value, also remove it here.
    DataNode overridden = {};

    // What this program has no type or field for.
    DataNode unknown_keys = {};                    ///< of the object itself
    DataNode partly_known = {};                    ///< components as they were loaded, by name
    std::vector<DataNode> unknown_components = {}; ///< each with its `type`

    std::optional<DocumentFacts> document = {};
};

/// "Authoring": the members that an editor shows.
inline void describe(StructType<Authoring>& type) {
    type.name("Authoring")
        .field("id", &Authoring::id, "The text by which references and overrides name it.")
        .field("folder", &Authoring::folder, "Whether cooking puts its children in its place.")
        .field("editor_only", &Authoring::editor_only,
               "Whether cooking drops it with its descendants.");
}

} // namespace galley
