#pragma once

#include "scene/component_pool.h"
#include "scene/hierarchy.h"

#include <galley/data/record.h>

namespace galley::detail {

/// The tags of an entity that has some. Those that came from one set of a scene share the list
/// until they change it, and so do snapshots.
struct Tags {
    std::shared_ptr<std::vector<std::string>> sorted;
};

inline void describe(StructType<Tags>& type) {
    type.name("Tags");
}

/// All of a world. A copy is a snapshot.
struct WorldState {
    [[nodiscard]] static WorldState& of(World& world) { return *world.state_; }
    [[nodiscard]] static const WorldState& of(const World& world) { return *world.state_; }

    std::vector<RecordSchema> schemas; ///< own the types of kept components, so they end last
    Hierarchy hierarchy;
    ComponentPool tags{type_of<Tags>()};
    ComponentPools pools;
};

} // namespace galley::detail
