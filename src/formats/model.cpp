#include <galley/formats/model.h>

#include "formats/records.h"

namespace galley {
namespace {

using namespace records;

/// In place of an index.
constexpr std::uint32_t none = 0xFFFFFFFF;

struct HeadRecord {
    Float3 min = {};
    Float3 max = {};
};

struct NodeRecord {
    TextRun name;
    std::uint32_t parent = none;
    std::uint32_t mesh = none;
    Float3 translation = {};
    Float4 rotation = {};
    Float3 scale = {};
    Matrix4 to_model = {};
    std::uint32_t mirrored = 0;
};

struct MeshRecord {
    TextRun address;
    std::uint32_t triangle_count = 0;
};

static_assert(sizeof(HeadRecord) == 24 && sizeof(NodeRecord) == 124 && sizeof(MeshRecord) == 12);

struct Records {
    HeadRecord head;
    NodeRecord node;
    MeshRecord mesh;
};

void describe(StructType<HeadRecord>& type) {
    type.field("min", &HeadRecord::min, {}).field("max", &HeadRecord::max, {});
}

void describe(StructType<NodeRecord>& type) {
    type.field("name", &NodeRecord::name, {})
        .field("parent", &NodeRecord::parent, {})
        .field("mesh", &NodeRecord::mesh, {})
        .field("translation", &NodeRecord::translation, {})
        .field("rotation", &NodeRecord::rotation, {})
        .field("scale", &NodeRecord::scale, {})
        .field("to_model", &NodeRecord::to_model, {})
        .field("mirrored", &NodeRecord::mirrored, {});
}

void describe(StructType<MeshRecord>& type) {
    type.field("address", &MeshRecord::address, {})
        .field("triangle_count", &MeshRecord::triangle_count, {});
}

void describe(StructType<Records>& type) {
    type.field("MODL", &Records::head, {})
        .field("NODE", &Records::node, {})
        .field("MSHS", &Records::mesh, {});
}

std::optional<std::uint32_t> unless_none(std::uint32_t index) {
    return index == none ? std::nullopt : std::optional(index);
}

} // namespace

AssetType ModelView::type() {
    return {"MDL", 1, type_of<Records>().signature};
}

Result<ModelView> ModelView::open(Bytes payload) {
    GALLEY_LET(const ChunkView chunks, ChunkView::open(payload));
    GALLEY_LET(const auto head, head_of<HeadRecord>(chunks, "MODL", "model"));
    ModelView view;
    view.bounds_ = {head.min, head.max};
    GALLEY_LET(view.nodes_, chunk_of<NodeRecord>(chunks, "NODE"));
    GALLEY_LET(view.meshes_, chunk_of<MeshRecord>(chunks, "MSHS"));
    GALLEY_LET(view.text_, chunk_of<char>(chunks, "TEXT"));
    GALLEY_TRY(view.check());
    return view;
}

Result<void> ModelView::check() const {
    for (std::size_t i = 0; i < node_count(); ++i) {
        const auto record = record_at<NodeRecord>(nodes_, i);
        if (!record.name.within(text_) || (record.parent != none && record.parent >= i) ||
            (record.mesh != none && record.mesh >= mesh_count())) {
            return damaged("model", concat("node ", i, " is malformed"));
        }
    }
    for (std::size_t i = 0; i < mesh_count(); ++i) {
        if (!record_at<MeshRecord>(meshes_, i).address.within(text_)) {
            return damaged("model", concat("mesh ", i, " is malformed"));
        }
    }
    return {};
}

std::size_t ModelView::node_count() const {
    return nodes_.size() / sizeof(NodeRecord);
}

ModelNode ModelView::node(std::size_t index) const {
    const auto record = record_at<NodeRecord>(nodes_, index);
    return {.name = record.name.in(text_),
            .parent = unless_none(record.parent),
            .mesh = unless_none(record.mesh),
            .local = {record.translation, record.rotation, record.scale},
            .to_model = record.to_model,
            .mirrored = record.mirrored != 0};
}

std::size_t ModelView::mesh_count() const {
    return meshes_.size() / sizeof(MeshRecord);
}

ModelMesh ModelView::mesh(std::size_t index) const {
    const auto record = record_at<MeshRecord>(meshes_, index);
    return {record.address.in(text_), record.triangle_count};
}

std::uint64_t ModelView::triangle_count() const {
    std::uint64_t count = 0;
    for (std::size_t i = 0; i < mesh_count(); ++i) count += mesh(i).triangle_count;
    return count;
}

Buffer write_model(const ModelContent& model) {
    Buffer nodes, meshes, text;
    for (const ModelNode& node : model.nodes) {
        ByteWriter(nodes).value(NodeRecord{.name = TextRun::append(text, node.name),
                                           .parent = node.parent.value_or(none),
                                           .mesh = node.mesh.value_or(none),
                                           .translation = node.local.translation,
                                           .rotation = node.local.rotation,
                                           .scale = node.local.scale,
                                           .to_model = node.to_model,
                                           .mirrored = node.mirrored ? 1U : 0U});
    }
    for (const ModelMesh& mesh : model.meshes) {
        ByteWriter(meshes).value(
            MeshRecord{TextRun::append(text, mesh.address), mesh.triangle_count});
    }
    const HeadRecord head = {model.bounds.min, model.bounds.max};
    const Chunk chunks[] = {
        {"MODL", bytes_of_record(head)}, {"NODE", nodes}, {"MSHS", meshes}, {"TEXT", text}};
    return write_chunks(chunks);
}

} // namespace galley
