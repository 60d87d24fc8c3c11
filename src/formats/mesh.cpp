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
};

struct AttributeRecord {
    std::uint8_t semantic = 0;
    std::uint8_t format = 0;
    std::uint16_t set = 0;
    std::uint32_t offset = 0;
    std::uint32_t stride = 0;
};

struct PartRecord {
    std::uint32_t first_index = 0;
    std::uint32_t index_count = 0;
    TextRun material;
    Float3 min = {};
    Float3 max = {};
};

static_assert(sizeof(HeadRecord) == 32 && sizeof(AttributeRecord) == 12 &&
              sizeof(PartRecord) == 40);

struct Records {
    HeadRecord head;
    AttributeRecord attribute;
    PartRecord part;
};

void describe(StructType<HeadRecord>& type) {
    type.field("vertex_count", &HeadRecord::vertex_count, {})
        .field("index_format", &HeadRecord::index_format, {})
        .field("min", &HeadRecord::min, {})
        .field("max", &HeadRecord::max, {});
}

void describe(StructType<AttributeRecord>& type) {
    type.field("semantic", &AttributeRecord::semantic, {})
        .field("format", &AttributeRecord::format, {})
        .field("set", &AttributeRecord::set, {})
        .field("offset", &AttributeRecord::offset, {})
        .field("stride", &AttributeRecord::stride, {});
}

void describe(StructType<PartRecord>& type) {
    type.field("first_index", &PartRecord::first_index, {})
        .field("index_count", &PartRecord::index_count, {})
        .field("material", &PartRecord::material, {})
        .field("min", &PartRecord::min, {})
        .field("max", &PartRecord::max, {});
}

void describe(StructType<Records>& type) {
    type.field("MESH", &Records::head, {})
        .field("ATTR", &Records::attribute, {})
        .field("PART", &Records::part, {});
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
    if (attribute.semantic > Semantic::color || attribute.format > VertexFormat::float4) {
        return false;
    }
    const std::uint32_t size = size_of(attribute.format);
    const std::uint64_t extent =
        vertex_count == 0 ? 0 : (vertex_count - 1) * attribute.stride + size;
    return attribute.stride >= size && fits(attribute.offset, extent, vertices.size());
}

} // namespace

std::string_view name_of(Semantic semantic) {
    constexpr std::string_view names[] = {"position", "normal", "tangent", "uv",
                                          "color",    "joints", "weights"};
    return names[static_cast<std::size_t>(semantic)];
}

std::string_view name_of(VertexFormat format) {
    constexpr std::string_view names[] = {"float2", "float3", "float4"};
    return names[static_cast<std::size_t>(format)];
}

std::string_view name_of(IndexFormat format) {
    return format == IndexFormat::uint16 ? "uint16" : "uint32";
}

std::uint32_t size_of(VertexFormat format) {
    constexpr std::uint32_t sizes[] = {8, 12, 16};
    return sizes[static_cast<std::size_t>(format)];
}

std::uint32_t size_of(IndexFormat format) {
    return format == IndexFormat::uint16 ? 2 : 4;
}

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
    view.index_format_ = static_cast<IndexFormat>(head.index_format);
    GALLEY_LET(view.attributes_, chunk_of<AttributeRecord>(chunks, "ATTR"));
    GALLEY_LET(view.parts_, chunk_of<PartRecord>(chunks, "PART"));
    GALLEY_LET(view.vertices_, chunk_of<char>(chunks, "VERT"));
    GALLEY_LET(view.indices_, chunk_of<char>(chunks, "INDX"));
    GALLEY_LET(view.text_, chunk_of<char>(chunks, "TEXT"));
    GALLEY_TRY(view.check());
    return view;
}

Result<void> MeshView::check() const {
    for (std::size_t i = 0; i < attribute_count(); ++i) {
        if (!is_sound(attribute(i), vertex_count_, vertices_)) {
            return damaged("mesh", concat("attribute ", i, " is malformed"));
        }
    }
    if (!find_attribute(Semantic::position)) return damaged("mesh", "it has no positions");

    const std::uint64_t index_count = indices_.size() / size_of(index_format_);
    if (indices_.size() % (3 * size_of(index_format_)) != 0 ||
        index_count > std::numeric_limits<std::uint32_t>::max()) {
        return damaged("mesh", "its indices are no whole number of triangles");
    }
    if (index_format_ == IndexFormat::uint16 ? !all_below<std::uint16_t>(indices_, vertex_count_)
                                             : !all_below<std::uint32_t>(indices_, vertex_count_)) {
        return damaged("mesh", "an index is out of range");
    }
    for (std::size_t i = 0; i < part_count(); ++i) {
        const auto record = record_at<PartRecord>(parts_, i);
        if (!fits(record.first_index, record.index_count, index_count) ||
            record.first_index % 3 != 0 || record.index_count % 3 != 0 ||
            !record.material.within(text_)) {
            return damaged("mesh", concat("part ", i, " is malformed"));
        }
    }
    return {};
}

std::size_t MeshView::attribute_count() const {
    return attributes_.size() / sizeof(AttributeRecord);
}

VertexAttribute MeshView::attribute(std::size_t index) const {
    const auto record = record_at<AttributeRecord>(attributes_, index);
    return {Semantic{record.semantic}, VertexFormat{record.format}, record.set, record.offset,
            record.stride};
}

std::optional<VertexAttribute> MeshView::find_attribute(Semantic semantic,
                                                        std::uint16_t set) const {
    for (std::size_t i = 0; i < attribute_count(); ++i) {
        const VertexAttribute candidate = attribute(i);
        if (candidate.semantic == semantic && candidate.set == set) return candidate;
    }
    return std::nullopt;
}

Float4 MeshView::value(const VertexAttribute& attribute, std::uint32_t vertex) const {
    assert(vertex < vertex_count_);
    Float4 result = {0, 0, 0, 1};
    const std::size_t at = attribute.offset + std::size_t{vertex} * attribute.stride;
    std::memcpy(result.data(), vertices_.data() + at, size_of(attribute.format));
    return result;
}

std::uint32_t MeshView::triangle_count() const {
    return static_cast<std::uint32_t>(indices_.size() / size_of(index_format_) / 3);
}

std::uint32_t MeshView::index(std::uint32_t at) const {
    return index_format_ == IndexFormat::uint16 ? record_at<std::uint16_t>(indices_, at)
                                                : record_at<std::uint32_t>(indices_, at);
}

std::size_t MeshView::part_count() const {
    return parts_.size() / sizeof(PartRecord);
}

MeshPart MeshView::part(std::size_t index) const {
    const auto record = record_at<PartRecord>(parts_, index);
    return {record.first_index, record.index_count, record.material.in(text_),
            Bounds{record.min, record.max}};
}

Buffer write_mesh(const MeshContent& mesh) {
    Buffer attributes, parts, text;
    for (const VertexAttribute& attribute : mesh.attributes) {
        ByteWriter(attributes)
            .value(AttributeRecord{static_cast<std::uint8_t>(attribute.semantic),
                                   static_cast<std::uint8_t>(attribute.format), attribute.set,
                                   attribute.offset, attribute.stride});
    }
    for (const MeshPart& part : mesh.parts) {
        ByteWriter(parts).value(PartRecord{part.first_index, part.index_count,
                                           TextRun::append(text, part.material), part.bounds.min,
                                           part.bounds.max});
    }

    const bool is_small = mesh.vertex_count <= std::numeric_limits<std::uint16_t>::max();
    std::vector<std::uint16_t> narrow(is_small ? mesh.indices.size() : 0);
    for (std::size_t i = 0; i < narrow.size(); ++i) {
        narrow[i] = static_cast<std::uint16_t>(mesh.indices[i]);
    }
    const IndexFormat format = is_small ? IndexFormat::uint16 : IndexFormat::uint32;
    const HeadRecord head = {mesh.vertex_count, static_cast<std::uint32_t>(format), mesh.bounds.min,
                             mesh.bounds.max};
    const Chunk chunks[] = {
        {"MESH", bytes_of_record(head)},
        {"ATTR", attributes},
        {"PART", parts},
        {"TEXT", text},
        {"VERT", mesh.vertices},
        {"INDX", is_small ? bytes_of(std::span(narrow)) : bytes_of(mesh.indices)},
    };
    return write_chunks(chunks);
}

} // namespace galley
