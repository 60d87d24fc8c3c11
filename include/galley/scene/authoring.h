#pragma once

#include <galley/data/type.h>

namespace galley {

/// What an editor knows of an entity and a game does not. `World::hash` ignores it, and `bake`
/// drops it.
struct Authoring {
    std::string id;
    bool folder = false;
    bool editor_only = false;
};

inline void describe(StructType<Authoring>& type) {
    type.name("Authoring")
        .field("id", &Authoring::id, "The text by which references and overrides name it.")
        .field("folder", &Authoring::folder, "Whether cooking puts its children in its place.")
        .field("editor_only", &Authoring::editor_only,
               "Whether cooking drops it with its descendants.");
}

} // namespace galley
