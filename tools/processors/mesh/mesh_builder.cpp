#include "processors/mesh/mesh_builder.h"

#include "processors/geometry/placement.h"

#include <galley/core/text.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>

namespace galley {
namespace {

Float3 position_of(const ImportedPart& part, std::size_t vertex) {
    const float* values = &part.streams[0].values[3 * vertex];
    return {values[0], values[1], values[2]};
}

/// Gives each corner a vertex of its own, with the normal of its triangle.
void shade_flat(ImportedPart& part) {
    for (VertexStream& stream : part.streams) {
        const std::size_t width = width_of(stream.semantic);
        std::vector<float> values(part.indices.size() * width);
        for (std::size_t i = 0; i < part.indices.size(); ++i) {
            std::copy_n(&stream.values[part.indices[i] * width], width, &values[i * width]);
        }
        stream.values = std::move(values);
    }
    std::iota(part.indices.begin(), part.indices.end(), 0U);

    std::vector<float> normals(part.indices.size() * 3);
    for (std::size_t i = 0; i < part.indices.size(); i += 3) {
        const Float3 normal =
            face_normal(position_of(part, i), position_of(part, i + 1), position_of(part, i + 2));
        for (std::size_t k = i; k < i + 3; ++k) std::ranges::copy(normal, &normals[3 * k]);
    }
    part.streams.push_back({Semantic::normal, 0, std::move(normals)});
}

VertexFormat format_for(Semantic semantic) {
    if (width_of(semantic) == 2) return VertexFormat::float2;
    return width_of(semantic) == 3 ? VertexFormat::float3 : VertexFormat::float4;
}

std::vector<VertexAttribute> layout_for(const ImportedMesh& mesh) {
    std::set<std::pair<Semantic, std::uint16_t>> present;
    for (const ImportedPart& part : mesh.parts) {
        for (const VertexStream& stream : part.streams)
            present.emplace(stream.semantic, stream.set);
    }
    std::vector<VertexAttribute> layout;
    std::uint32_t size = 0;
    for (const auto& [semantic, set] : present) {
        layout.push_back({semantic, format_for(semantic), set, size});
        size += size_of(layout.back().format);
    }
    for (VertexAttribute& attribute : layout) attribute.stride = size;
    return layout;
}

template <std::size_t Width>
void scatter(const float* from, std::size_t step, std::size_t count, std::uint8_t* to,
             std::size_t stride) {
    for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(to + i * stride, from + i * step, Width * sizeof(float));
    }
}

/// A part that lacks an attribute gets what changes nothing: white for a colour, otherwise zeros.
void write_attribute(const ImportedPart& part, const VertexAttribute& attribute,
                     std::uint8_t* first_vertex) {
    const Float4 neutral = attribute.semantic == Semantic::color ? Float4{1, 1, 1, 1} : Float4{};
    const VertexStream* stream = part.stream(attribute.semantic, attribute.set);
    const std::size_t width = width_of(attribute.semantic);
    const auto write = std::array{scatter<2>, scatter<3>, scatter<4>}[width - 2];
    write(stream ? stream->values.data() : neutral.data(), stream ? width : 0, part.vertex_count(),
          first_vertex + attribute.offset, attribute.stride);
}

Bounds bounds_of(const ImportedPart& part) {
    Bounds box = {position_of(part, 0), position_of(part, 0)};
    for (std::size_t i = 1; i < part.vertex_count(); ++i) {
        const Float3 position = position_of(part, i);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            box.min[axis] = std::min(box.min[axis], position[axis]);
            box.max[axis] = std::max(box.max[axis], position[axis]);
        }
    }
    return box;
}

void append(BuiltMesh& mesh, const ImportedPart& part) {
    const std::size_t stride = mesh.attributes[0].stride;
    for (const VertexAttribute& attribute : mesh.attributes) {
        write_attribute(part, attribute, &mesh.vertices[mesh.vertex_count * stride]);
    }
    const Bounds bounds = bounds_of(part);
    mesh.bounds = mesh.parts.empty() ? bounds : merged(mesh.bounds, bounds);
    mesh.parts.push_back({.first_index = static_cast<std::uint32_t>(mesh.indices.size()),
                          .index_count = static_cast<std::uint32_t>(part.indices.size()),
                          .bounds = bounds});
    for (const std::uint32_t index : part.indices)
        mesh.indices.push_back(mesh.vertex_count + index);
    mesh.vertex_count += static_cast<std::uint32_t>(part.vertex_count());
}

} // namespace

Result<BuiltMesh> build_mesh(ImportedMesh& mesh) {
    // Every vertex is used, so there are no more of them than of indices.
    std::uint64_t index_count = 0;
    for (const ImportedPart& part : mesh.parts) index_count += part.indices.size();
    if (index_count >= std::numeric_limits<std::uint32_t>::max()) {
        return Error{ErrorCode::limit, concat("a mesh has ", index_count / 3,
                                              " triangles, too many for 32 bits: split it")};
    }

    std::size_t vertex_count = 0;
    for (ImportedPart& part : mesh.parts) {
        if (!part.stream(Semantic::normal)) shade_flat(part);
        vertex_count += part.vertex_count();
    }
    BuiltMesh built;
    built.attributes = layout_for(mesh);
    built.vertices.resize(vertex_count * built.attributes[0].stride);
    built.indices.reserve(index_count);
    for (ImportedPart& part : mesh.parts) {
        append(built, part);
        part = {.material = part.material};
    }
    return built;
}

} // namespace galley
