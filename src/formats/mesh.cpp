#include <galley/formats/mesh.h>

#include "formats/records.h"

#include <algorithm>

namespace galley {
namespace {

using namespace records;

struct HeadRecord {
    std::uint32_t vertex_count = 0;
    std::uint32_t index_format = 0;
    Float3 min = {};
    Float3 max = {};
    std::uint32_t dropped_triangles = 0;
};

struct AttributeRecord {
    std::uint8_t semantic = 0;
    std::uint8_t format = 0;
    std::uint16_t set = 0;
    std::uint32_t offset = 0;
    std::uint32_t stride = 0;
    Float3 scale = {};
    Float3 bias = {};
    float error = 0;
};

struct LodRecord {
    std::uint32_t triangle_count = 0;
    float error = 0;
};

struct PartRecord {
    std::uint32_t first_index = 0;
    std::uint32_t index_count = 0;
    TextRun material;
    Float3 min = {};
    Float3 max = {};
    std::uint32_t topology = 0;
    std::uint32_t first_meshlet = 0;
    std::uint32_t meshlet_count = 0;
};

struct TargetRecord {
    TextRun name;
    float weight = 0;
    std::uint32_t first_delta = 0;
    std::uint32_t delta_count = 0;
    Float3 min = {};
    Float3 max = {};
};

static_assert(sizeof(HeadRecord) == 36 && sizeof(AttributeRecord) == 40 && sizeof(LodRecord) == 8 &&
              sizeof(PartRecord) == 52 && sizeof(TargetRecord) == 44 && sizeof(Meshlet) == 48);

/// Meshlets are no part of the signature: a reader that does not know them skips their chunks.
struct Records {
    HeadRecord head;
    AttributeRecord attribute;
    LodRecord lod;
    PartRecord part;
    TargetRecord target;
    AttributeRecord delta;
};

void describe(StructType<HeadRecord>& type) {
    type.field("vertex_count", &HeadRecord::vertex_count, {})
        .field("index_format", &HeadRecord::index_format, {})
        .field("min", &HeadRecord::min, {})
        .field("max", &HeadRecord::max, {})
        .field("dropped_triangles", &HeadRecord::dropped_triangles, {});
}

void describe(StructType<AttributeRecord>& type) {
    type.field("semantic", &AttributeRecord::semantic, {})
        .field("format", &AttributeRecord::format, {})
        .field("set", &AttributeRecord::set, {})
        .field("offset", &AttributeRecord::offset, {})
        .field("stride", &AttributeRecord::stride, {})
        .field("scale", &AttributeRecord::scale, {})
        .field("bias", &AttributeRecord::bias, {})
        .field("error", &AttributeRecord::error, {});
}

void describe(StructType<LodRecord>& type) {
    type.field("triangle_count", &LodRecord::triangle_count, {})
        .field("error", &LodRecord::error, {});
}

void describe(StructType<PartRecord>& type) {
    type.field("first_index", &PartRecord::first_index, {})
        .field("index_count", &PartRecord::index_count, {})
        .field("material", &PartRecord::material, {})
        .field("min", &PartRecord::min, {})
        .field("max", &PartRecord::max, {})
        .field("topology", &PartRecord::topology, {})
        .field("first_meshlet", &PartRecord::first_meshlet, {})
        .field("meshlet_count", &PartRecord::meshlet_count, {});
}

void describe(StructType<TargetRecord>& type) {
    type.field("name", &TargetRecord::name, {})
        .field("weight", &TargetRecord::weight, {})
        .field("first_delta", &TargetRecord::first_delta, {})
        .field("delta_count", &TargetRecord::delta_count, {})
        .field("min", &TargetRecord::min, {})
        .field("max", &TargetRecord::max, {});
}

void describe(StructType<Records>& type) {
    type.field("MESH", &Records::head, {})
        .field("ATTR", &Records::attribute, {})
        .field("LODS", &Records::lod, {})
        .field("PART", &Records::part, {})
        .field("MRPH", &Records::target, {})
        .field("DLTA", &Records::delta, {});
}

Buffer records_of(std::span<const VertexAttribute> attributes) {
    Buffer chunk;
    for (const VertexAttribute& attribute : attributes) {
        ByteWriter(chunk).value(
            AttributeRecord{.semantic = static_cast<std::uint8_t>(attribute.semantic),
                            .format = static_cast<std::uint8_t>(attribute.format),
                            .set = attribute.set,
                            .offset = attribute.offset,
                            .stride = attribute.stride,
                            .scale = attribute.scale,
                            .bias = attribute.bias,
                            .error = attribute.error});
    }
    return chunk;
}

VertexAttribute attribute_of(const AttributeRecord& record) {
    return {.semantic = Semantic{record.semantic},
            .format = VertexFormat{record.format},
            .set = record.set,
            .offset = record.offset,
            .stride = record.stride,
            .scale = record.scale,
            .bias = record.bias,
            .error = record.error};
}

std::optional<VertexAttribute> find_among(Bytes chunk, Semantic semantic, std::uint16_t set) {
    for (std::size_t i = 0; i < chunk.size() / sizeof(AttributeRecord); ++i) {
        const VertexAttribute candidate = attribute_of(record_at<AttributeRecord>(chunk, i));
        if (candidate.semantic == semantic && candidate.set == set) return candidate;
    }
    return std::nullopt;
}

/// In blocks of a fixed size and without a branch, so that compilers vectorise it.
template <class Index>
bool all_below(Bytes chunk, std::uint32_t vertex_count) {
    constexpr std::size_t block = 64;
    const std::size_t count = chunk.size() / sizeof(Index);
    Index largest = 0;
    std::size_t i = 0;
    const auto visit = [&](std::size_t at) {
        largest = std::max(largest, load<Index>(chunk.data() + at * sizeof(Index)));
    };
    for (; i + block <= count; i += block) {
        for (std::size_t k = 0; k < block; ++k) visit(i + k);
    }
    for (; i < count; ++i) visit(i);
    return count == 0 || (largest < vertex_count && largest < std::numeric_limits<Index>::max());
}

bool is_sound(const VertexAttribute& attribute, std::uint64_t vertex_count, Bytes vertices) {
    if (attribute.semantic > Semantic::weights || attribute.format > VertexFormat::uint16x4) {
        return false;
    }
    const std::uint32_t size = size_of(attribute.format);
    return attribute.stride >= size &&
           (vertex_count == 0 ||
            fits(attribute.offset, (vertex_count - 1) * attribute.stride + size, vertices.size()));
}

} // namespace

AssetType MeshView::type() {
    return {"MSH", 1, type_of<Records>().signature};
}

Result<MeshView> MeshView::open(Bytes payload) {
    GALLEY_LET(const ChunkView chunks, ChunkView::open(payload));
    GALLEY_LET(const auto head, head_of<HeadRecord>(chunks, "MESH", "mesh"));
    if (head.index_format > static_cast<std::uint32_t>(IndexFormat::uint32)) {
        return damaged("mesh", "its indices are of no known format");
    }
    MeshView view;
    view.bounds_ = {head.min, head.max};
    view.vertex_count_ = head.vertex_count;
    view.dropped_triangles_ = head.dropped_triangles;
    view.index_format_ = static_cast<IndexFormat>(head.index_format);
    GALLEY_LET(view.attributes_, chunk_of<AttributeRecord>(chunks, "ATTR"));
    GALLEY_LET(view.lods_, chunk_of<LodRecord>(chunks, "LODS"));
    GALLEY_LET(view.parts_, chunk_of<PartRecord>(chunks, "PART"));
    GALLEY_LET(view.targets_, chunk_of<TargetRecord>(chunks, "MRPH"));
    GALLEY_LET(view.deltas_, chunk_of<AttributeRecord>(chunks, "DLTA"));
    GALLEY_LET(view.vertices_, chunk_of<char>(chunks, "VERT"));
    GALLEY_LET(view.indices_, chunk_of<char>(chunks, "INDX"));
    GALLEY_LET(view.text_, chunk_of<char>(chunks, "TEXT"));
    GALLEY_LET(view.meshlets_, chunks.array<Meshlet>("MLET"));
    GALLEY_LET(view.meshlet_vertices_, chunks.array<std::uint32_t>("MLVX"));
    GALLEY_LET(view.meshlet_corners_, chunk_of<char>(chunks, "MLTR"));
    GALLEY_TRY(view.check_vertices());
    GALLEY_TRY(view.check_targets());
    GALLEY_TRY(view.check_parts());
    GALLEY_TRY(view.check_meshlets());
    return view;
}

Result<void> MeshView::check_vertices() const {
    for (std::size_t i = 0; i < attribute_count(); ++i) {
        if (!is_sound(attribute(i), vertex_count_, vertices_)) {
            return damaged("mesh", concat("attribute ", i, " is malformed"));
        }
    }
    if (!find_attribute(Semantic::position)) return damaged("mesh", "it has no positions");
    return {};
}

Result<void> MeshView::check_targets() const {
    const std::size_t delta_count = deltas_.size() / sizeof(AttributeRecord);
    for (std::size_t i = 0; i < delta_count; ++i) {
        if (!is_sound(delta(i), vertex_count_, vertices_)) {
            return damaged("mesh", concat("delta ", i, " is malformed"));
        }
    }
    for (std::size_t i = 0; i < target_count(); ++i) {
        const auto record = record_at<TargetRecord>(targets_, i);
        if (!record.name.within(text_) ||
            !fits(record.first_delta, record.delta_count, delta_count)) {
            return damaged("mesh", concat("morph target ", i, " is malformed"));
        }
    }
    return {};
}

Result<void> MeshView::check_parts() const {
    if (indices_.size() != std::uint64_t{index_count()} * size_of(index_format_)) {
        return damaged("mesh", "its index buffer holds no whole number of indices");
    }
    if (index_format_ == IndexFormat::uint16 ? !all_below<std::uint16_t>(indices_, vertex_count_)
                                             : !all_below<std::uint32_t>(indices_, vertex_count_)) {
        return damaged("mesh", "an index is out of range");
    }
    const std::size_t record_count = parts_.size() / sizeof(PartRecord);
    if (lods_.empty() || record_count % lod_count() != 0 || triangle_count() > index_count() / 3) {
        return damaged("mesh", "its levels of detail are malformed");
    }
    for (std::size_t i = 0; i < record_count; ++i) {
        const auto record = record_at<PartRecord>(parts_, i);
        if (record.topology > static_cast<std::uint32_t>(Topology::points) ||
            record.index_count % corners_of(static_cast<Topology>(record.topology)) != 0 ||
            !fits(record.first_index, record.index_count, index_count()) ||
            !record.material.within(text_) ||
            !(meshlets_.empty() ||
              fits(record.first_meshlet, record.meshlet_count, meshlets_.size()))) {
            return damaged("mesh", concat("part ", i % part_count(), " is malformed"));
        }
    }
    return {};
}

Result<void> MeshView::check_meshlets() const {
    if (!all_below<std::uint32_t>(bytes_of(meshlet_vertices_), vertex_count_)) {
        return damaged("mesh", "a meshlet's vertex is out of range");
    }
    std::uint64_t checked = 0; // they may not overlap, so that the time is in step with the size
    for (std::size_t i = 0; i < meshlets_.size(); ++i) {
        const Meshlet& meshlet = meshlets_[i];
        const std::uint64_t corners = std::uint64_t{3} * meshlet.triangle_count;
        if (!fits(meshlet.first_vertex, meshlet.vertex_count, meshlet_vertices_.size()) ||
            !fits(meshlet.first_corner, corners, meshlet_corners_.size()) ||
            meshlet.first_corner < checked || meshlet.first_corner % 4 != 0 ||
            !all_below<std::uint8_t>(
                meshlet_corners_.subspan(meshlet.first_corner, static_cast<std::size_t>(corners)),
                meshlet.vertex_count)) {
            return damaged("mesh", concat("meshlet ", i, " is malformed"));
        }
        checked = meshlet.first_corner + corners;
    }
    return {};
}

std::size_t MeshView::attribute_count() const {
    return attributes_.size() / sizeof(AttributeRecord);
}

VertexAttribute MeshView::attribute(std::size_t index) const {
    return attribute_of(record_at<AttributeRecord>(attributes_, index));
}

std::optional<VertexAttribute> MeshView::find_attribute(Semantic semantic,
                                                        std::uint16_t set) const {
    return find_among(attributes_, semantic, set);
}

Float4 MeshView::value(const VertexAttribute& attribute, std::uint32_t vertex) const {
    assert(vertex < vertex_count_);
    return attribute.decode(&vertices_[attribute.offset + std::size_t{vertex} * attribute.stride]);
}

std::uint32_t MeshView::index_count() const {
    return static_cast<std::uint32_t>(indices_.size() / size_of(index_format_));
}

std::uint32_t MeshView::index(std::uint32_t at) const {
    return index_format_ == IndexFormat::uint16 ? record_at<std::uint16_t>(indices_, at)
                                                : record_at<std::uint32_t>(indices_, at);
}

std::size_t MeshView::part_count() const {
    return parts_.size() / sizeof(PartRecord) / lod_count();
}

MeshPart MeshView::part(std::size_t index, std::size_t level) const {
    const auto record = record_at<PartRecord>(parts_, level * part_count() + index);
    return {.first_index = record.first_index,
            .index_count = record.index_count,
            .material = record.material.in(text_),
            .bounds = {record.min, record.max},
            .topology = static_cast<Topology>(record.topology),
            .first_meshlet = meshlets_.empty() ? 0 : record.first_meshlet,
            .meshlet_count = meshlets_.empty() ? 0 : record.meshlet_count};
}

std::size_t MeshView::lod_count() const {
    return lods_.size() / sizeof(LodRecord);
}

MeshLod MeshView::lod(std::size_t level) const {
    const auto record = record_at<LodRecord>(lods_, level);
    return {record.triangle_count, record.error};
}

std::size_t MeshView::lod_within(float error) const {
    std::size_t level = 0;
    while (level + 1 < lod_count() && lod(level + 1).error <= error) ++level;
    return level;
}

std::size_t MeshView::target_count() const {
    return targets_.size() / sizeof(TargetRecord);
}

MorphTarget MeshView::target(std::size_t index) const {
    const auto record = record_at<TargetRecord>(targets_, index);
    return {.name = record.name.in(text_),
            .weight = record.weight,
            .first_delta = record.first_delta,
            .delta_count = record.delta_count,
            .reach = {record.min, record.max}};
}

VertexAttribute MeshView::delta(std::size_t index) const {
    return attribute_of(record_at<AttributeRecord>(deltas_, index));
}

std::optional<VertexAttribute> MeshView::find_delta(std::size_t target_index, Semantic semantic,
                                                    std::uint16_t set) const {
    const auto record = record_at<TargetRecord>(targets_, target_index);
    return find_among(deltas_.subspan(record.first_delta * sizeof(AttributeRecord),
                                      record.delta_count * sizeof(AttributeRecord)),
                      semantic, set);
}

Buffer write_mesh(const MeshContent& mesh) {
    const Buffer attributes = records_of(mesh.attributes), deltas = records_of(mesh.deltas);
    Buffer lods, parts, targets, text;
    const MeshLod only = {static_cast<std::uint32_t>(mesh.indices.size() / 3)};
    const std::span<const MeshLod> levels = mesh.lods.empty() ? std::span(&only, 1) : mesh.lods;
    for (const MeshLod& lod : levels) {
        ByteWriter(lods).value(LodRecord{lod.triangle_count, lod.error});
    }
    std::vector<TextRun> materials; // the first level's serve all
    for (const MeshPart& part : mesh.parts.first(mesh.parts.size() / levels.size())) {
        materials.push_back(TextRun::append(text, part.material));
    }
    for (std::size_t i = 0; i < mesh.parts.size(); ++i) {
        const MeshPart& part = mesh.parts[i];
        ByteWriter(parts).value(
            PartRecord{part.first_index, part.index_count, materials[i % materials.size()],
                       part.bounds.min, part.bounds.max, static_cast<std::uint32_t>(part.topology),
                       part.first_meshlet, part.meshlet_count});
    }
    for (const MorphTarget& target : mesh.targets) {
        ByteWriter(targets).value(TargetRecord{TextRun::append(text, target.name), target.weight,
                                               target.first_delta, target.delta_count,
                                               target.reach.min, target.reach.max});
    }

    const bool is_small = mesh.vertex_count <= std::numeric_limits<std::uint16_t>::max();
    std::vector<std::uint16_t> narrow(is_small ? mesh.indices.size() : 0);
    for (std::size_t i = 0; i < narrow.size(); ++i) {
        narrow[i] = static_cast<std::uint16_t>(mesh.indices[i]);
    }
    const IndexFormat format = is_small ? IndexFormat::uint16 : IndexFormat::uint32;
    const HeadRecord head = {mesh.vertex_count, static_cast<std::uint32_t>(format), mesh.bounds.min,
                             mesh.bounds.max, mesh.dropped_triangles};
    std::vector<Chunk> chunks = {
        {"MESH", bytes_of_record(head)},
        {"ATTR", attributes},
        {"LODS", lods},
        {"PART", parts},
        {"MRPH", targets},
        {"DLTA", deltas},
        {"TEXT", text},
        {"VERT", mesh.vertices},
        {"INDX", is_small ? bytes_of(std::span(narrow)) : bytes_of(mesh.indices)},
        {"MLET", bytes_of(mesh.meshlets)},
        {"MLVX", bytes_of(mesh.meshlet_vertices)},
        {"MLTR", mesh.meshlet_corners},
    };
    std::erase_if(chunks, [](const Chunk& chunk) { return chunk.bytes.empty(); });
    return write_chunks(chunks);
}

} // namespace galley
