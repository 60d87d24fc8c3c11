#include <galley/formats/collision.h>

#include "formats/records.h"

namespace galley {
namespace {

using namespace records;

constexpr std::string_view kind = "collision mesh";

struct HeadRecord {
    Float3 min = {};
    Float3 max = {};
    float error = 0;
};

static_assert(sizeof(HeadRecord) == 28);

struct Records {
    HeadRecord head;
    Float3 position = {};
    CollisionTriangle triangle = {};
};

void describe(StructType<HeadRecord>& type) {
    type.field("min", &HeadRecord::min, {})
        .field("max", &HeadRecord::max, {})
        .field("error", &HeadRecord::error, {});
}

void describe(StructType<Records>& type) {
    type.field("COLL", &Records::head, {})
        .field("POSN", &Records::position, {})
        .field("TRIS", &Records::triangle, {});
}

} // namespace

AssetType CollisionView::type() {
    return {"COL", 1, type_of<Records>().signature};
}

Result<CollisionView> CollisionView::open(Bytes payload) {
    GALLEY_LET(const ChunkView chunks, ChunkView::open(payload));
    GALLEY_LET(const auto head, head_of<HeadRecord>(chunks, "COLL", kind));
    GALLEY_LET(const auto positions, chunks.array<Float3>("POSN"));
    GALLEY_LET(const auto triangles, chunks.array<CollisionTriangle>("TRIS"));
    for (const CollisionTriangle& triangle : triangles) {
        for (const std::uint32_t index : triangle) {
            if (index >= positions.size()) return damaged(kind, "an index is out of range");
        }
    }
    CollisionView view;
    view.content_ = {positions, triangles, {head.min, head.max}, head.error};
    return view;
}

Buffer write_collision(const CollisionContent& collision) {
    const HeadRecord head = {collision.bounds.min, collision.bounds.max, collision.error};
    const Chunk chunks[] = {{"COLL", bytes_of_record(head)},
                            {"POSN", bytes_of(collision.positions)},
                            {"TRIS", bytes_of(collision.triangles)}};
    return write_chunks(chunks);
}

} // namespace galley
