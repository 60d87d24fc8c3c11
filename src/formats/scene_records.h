// What the reader and the writer of scenes share. <galley/formats/scene.h> lists the chunks.

#pragma once

#include <galley/formats/scene.h>
#include <galley_internal/formats/chunks.h>

namespace galley::scene_records {

inline constexpr std::uint32_t no_parent = 0xFFFFFFFF;

struct HeadRecord {
    std::uint32_t nesting = 1;
};

struct EntityRecord {
    std::uint32_t parent = no_parent;
    std::uint32_t name_end = 0; ///< it starts where the name before it ends
    std::uint32_t tag_set = 0;
    std::uint32_t active = 1;
};

struct ColumnRecord {
    std::uint32_t type = 0;
    std::uint32_t owner_count = 0;
    std::uint64_t size = 0; ///< of its records, in bytes
};

static_assert(sizeof(HeadRecord) == 4 && sizeof(EntityRecord) == 16 && sizeof(ColumnRecord) == 16);

constexpr ChunkTag head_tag(SceneKind kind) {
    return kind == SceneKind::level ? ChunkTag("LEVL") : ChunkTag("PRFB");
}

} // namespace galley::scene_records
