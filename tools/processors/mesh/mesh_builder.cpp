// Each part is completed, encoded, welded and ordered by itself. Welding comes after encoding, so
// that vertices which differ by less than the layout can tell become one. Levels of detail and
// meshlets are made from the decoded vertices, so their errors and bounds hold for what is drawn.

#include "processors/mesh/mesh_builder.h"

#include "processors/geometry/placement.h"
#include "processors/mesh/lod_chain.h"
#include "processors/mesh/meshlets.h"
#include "processors/mesh/normals.h"
#include "processors/mesh/part_edits.h"
#include "processors/mesh/pieces.h"
#include "processors/mesh/tangents.h"
#include "processors/mesh/vertex_encoding.h"

#include <galley/core/text.h>

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace galley {
namespace {

void drop(ImportedPart& part, Semantic semantic) {
    drop_streams(part, [&](const VertexStream& stream) { return stream.semantic == semantic; });
}

bool wants_tangents(const ImportedPart& part, const PartUse& use, const MeshSettings& settings) {
    if (settings.tangents == MakeTangents::never || !settings.layout.allows(Semantic::tangent) ||
        !part.stream(Semantic::uv, use.normal_map_set.value_or(0))) {
        return false;
    }
    if (part.stream(Semantic::tangent)) return settings.tangents == MakeTangents::replace;
    return settings.tangents != MakeTangents::automatic || use.normal_map_set ||
           settings.layout.named_format(Semantic::tangent);
}

void make_directions(ImportedPart& part, const PartUse& use, const MeshSettings& settings,
                     JobSystem& jobs) {
    if (part.topology != Topology::triangles || !settings.layout.allows(Semantic::normal)) return;
    if (!part.stream(Semantic::normal) || settings.normals == MakeNormals::replace) {
        drop(part, Semantic::normal);
        drop(part, Semantic::tangent); // they hold only for the normals that they were made for
        make_normals(part, settings.smooth_angle, jobs);
    }
    if (wants_tangents(part, use, settings)) {
        drop(part, Semantic::tangent);
        make_tangents(part, use.normal_map_set.value_or(0), jobs);
    }
}

bool is_read(const VertexStream& stream, const PartUse& use) {
    if (stream.semantic == Semantic::tangent) return use.normal_map_set.has_value();
    return stream.semantic != Semantic::uv || std::ranges::count(use.uv_sets, stream.set) > 0;
}

/// Leaves `part` with just the streams that will be cooked. Gives the triangles that were dropped.
std::uint32_t complete(ImportedPart& part, const PartUse& use, const MeshSettings& settings,
                       JobSystem& jobs) {
    const std::uint32_t dropped = drop_degenerates(part, jobs);
    make_directions(part, use, settings, jobs);
    keep_strongest_joints(part, settings.layout.weight_sets);
    drop_streams(part, [&](const VertexStream& stream) {
        return !settings.layout.allows(stream.semantic, stream.set) ||
               !(settings.layout.keep_unused || is_read(stream, use));
    });
    return dropped;
}

/// A part that is ready to be copied into the mesh's buffers.
struct PackedPart {
    Topology topology = Topology::triangles;
    std::vector<EncodedChannel> channels;
    Indices vertices; ///< of the channels, in the order of their first use
    Indices indices;  ///< into `vertices`
};

std::vector<EncodedChannel> encode(ImportedPart& part, std::span<const Channel> channels,
                                   JobSystem& jobs) {
    const auto is_rounded_weight = [](const Channel& channel) {
        return channel.attribute.semantic == Semantic::weights && channel.step > 0;
    };
    const auto weights = std::ranges::find_if(channels, is_rounded_weight);
    const float weight_error =
        weights == channels.end() ? 0 : round_weights(part, steps_in(weights->attribute.format));

    std::vector<EncodedChannel> encoded(channels.size());
    for_each_index(jobs, channels.size(), 1, [&](std::size_t i) {
        encoded[i] = encode_channel(part, channels[i], jobs);
        if (is_rounded_weight(channels[i])) encoded[i].error = weight_error;
    });
    return encoded;
}

PackedPart pack(ImportedPart& part, std::span<const Channel> channels, bool keeps_order,
                JobSystem& jobs) {
    PackedPart packed = {part.topology, encode(part, channels, jobs), {}, std::move(part.indices)};
    const std::vector<float> positions = std::move(part.streams[0].values);
    part = {.material = part.material, .variants = std::move(part.variants)};

    std::vector<Column> columns;
    for (std::size_t i = 0; i < channels.size(); ++i) {
        const std::size_t size = size_of(channels[i].attribute.format);
        columns.push_back({packed.channels[i].bytes.data(), size, size});
    }
    const Indices first = first_equal(columns, positions.size() / 3, jobs);
    for_each_index(jobs, packed.indices.size(), mesh_grain,
                   [&](std::size_t i) { packed.indices[i] = first[packed.indices[i]]; });
    const bool reorders = packed.topology == Topology::triangles && !keeps_order;
    if (reorders) packed.indices = order_for_cache(packed.indices, positions, jobs);
    packed.vertices = renumber(packed.indices);
    if (reorders) turn_for_compression(packed.indices, jobs);
    return packed;
}

template <std::size_t Size>
void copy_values(const Buffer& from, std::span<const std::uint32_t> vertices, std::uint8_t* to,
                 std::size_t stride) {
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        std::memcpy(to + i * stride, &from[vertices[i] * Size], Size);
    }
}

void write_vertices(BuiltMesh& built, const PackedPart& part, std::size_t first_vertex,
                    std::span<const Channel> channels, JobSystem& jobs) {
    constexpr std::array copies = {copy_values<4>, copy_values<8>, copy_values<12>,
                                   copy_values<16>};
    jobs.parallel_for(part.vertices.size(), mesh_grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = 0; i < channels.size(); ++i) {
            const VertexAttribute& attribute = channels[i].attribute;
            copies[size_of(attribute.format) / 4 - 1](
                part.channels[i].bytes, std::span(part.vertices).subspan(begin, end - begin),
                &built.vertices[attribute.offset + (first_vertex + begin) * attribute.stride],
                attribute.stride);
        }
    });
}

/// Triangles come first, then lines and points.
void write_indices(BuiltMesh& built, std::span<PackedPart> parts) {
    built.parts.resize(parts.size());
    for (const Topology topology : {Topology::triangles, Topology::lines, Topology::points}) {
        for (std::size_t i = 0; i < parts.size(); ++i) {
            if (parts[i].topology != topology) continue;
            Indices indices = std::move(parts[i].indices);
            built.parts[i] = {.first_index = static_cast<std::uint32_t>(built.indices.size()),
                              .index_count = static_cast<std::uint32_t>(indices.size()),
                              .bounds = parts[i].channels[0].bounds,
                              .topology = topology};
            if (const std::uint32_t first = built.first_vertices[i]; first != 0) {
                for (std::uint32_t& index : indices) index += first;
            }
            if (built.indices.empty()) {
                built.indices = std::move(indices);
            } else {
                built.indices.insert(built.indices.end(), indices.begin(), indices.end());
            }
        }
        if (topology != Topology::triangles) continue;
        built.lods = {{static_cast<std::uint32_t>(built.indices.size() / 3)}};
    }
}

/// Files each channel under the mesh or its target, with the error and the bounds of all parts.
void describe_channels(BuiltMesh& built, std::span<const Channel> channels,
                       std::span<const PackedPart> parts) {
    for (std::size_t i = 0; i < channels.size(); ++i) {
        VertexAttribute attribute = channels[i].attribute;
        std::optional<Bounds> bounds;
        for (const PackedPart& part : parts) {
            if (part.vertices.empty()) continue;
            attribute.error = std::max(attribute.error, part.channels[i].error);
            bounds = merged(bounds.value_or(part.channels[i].bounds), part.channels[i].bounds);
        }
        if (!channels[i].target) {
            built.attributes.push_back(attribute);
            if (i == 0) built.bounds = bounds.value_or(Bounds());
            continue;
        }
        MorphTarget& target = built.targets[*channels[i].target];
        if (target.delta_count++ == 0) {
            target.first_delta = static_cast<std::uint32_t>(built.deltas.size());
        }
        built.deltas.push_back(attribute);
        if (attribute.semantic == Semantic::position) target.reach = bounds.value_or(Bounds());
    }
}

Result<void> assemble(BuiltMesh& built, std::span<PackedPart> parts, std::span<Channel> channels,
                      VertexStreams streams, JobSystem& jobs) {
    for (const PackedPart& part : parts) {
        built.first_vertices.push_back(built.vertex_count);
        built.vertex_count += static_cast<std::uint32_t>(part.vertices.size());
    }
    const std::uint64_t size = place_channels(channels, streams, built.vertex_count);
    if (size >= no_index) {
        return Error{ErrorCode::limit, "its vertices take more than 4 GiB: split it"};
    }
    built.vertices.resize(size);
    for_each_index(jobs, parts.size(), 1, [&](std::size_t i) {
        write_vertices(built, parts[i], built.first_vertices[i], channels, jobs);
    });
    write_indices(built, parts);
    describe_channels(built, channels, parts);
    return {};
}

/// Only a format that the settings name can pass its error.
void warn_of_errors(BuiltMesh& built, const MeshSettings& settings,
                    const MeshPlacement& placement) {
    std::set<Semantic> passed;
    const auto check = [&](const VertexAttribute& attribute) {
        const Semantic semantic = attribute.semantic;
        const auto allowed = static_cast<float>(allowed_error(semantic, settings, placement));
        if (attribute.error <= allowed || !passed.insert(semantic).second) return;
        built.warnings.push_back(
            concat("as ", name_of(attribute.format), ", its ", name_of(semantic),
                   " values are off by up to ", *to_node(attribute.error).as_number(), ", and ",
                   *to_node(allowed).as_number(), " is allowed: name a wider mesh.layout.",
                   name_of(semantic), ", or allow more error"));
    };
    for (const VertexAttribute& attribute : built.attributes) check(attribute);
    for (const VertexAttribute& delta : built.deltas) {
        if (!is_direction(delta.semantic)) check(delta);
    }
}

void add_lods_and_meshlets(BuiltMesh& built, std::span<const PartUse> uses,
                           const MeshSettings& settings, JobSystem& jobs) {
    if (!settings.meshlets && !may_have_lods(built, settings)) return;
    constexpr float squares_overflow = 1e18F;
    const auto is_far = [](float coordinate) { return std::abs(coordinate) > squares_overflow; };
    if (std::ranges::any_of(built.bounds.min, is_far) ||
        std::ranges::any_of(built.bounds.max, is_far)) {
        built.warnings.emplace_back("it lies too far out for levels of detail or meshlets");
        return;
    }
    std::vector<float> positions(std::size_t{3} * built.vertex_count);
    for_each_index(jobs, built.vertex_count, mesh_grain, [&](std::size_t i) {
        std::copy_n(built.value(built.attributes[0], i).begin(), 3, &positions[3 * i]);
    });
    add_lods(built, positions, uses, settings, jobs);
    if (settings.meshlets) add_meshlets(built, positions, uses, settings, jobs);
}

} // namespace

Result<BuiltMesh> build_mesh(ImportedMesh& mesh, std::span<const PartUse> uses,
                             const MeshPlacement& placement, const MeshSettings& settings,
                             JobSystem& jobs) {
    // Every vertex is used, so there are no more of them than of indices.
    std::uint64_t index_count = 0;
    for (const ImportedPart& part : mesh.parts) index_count += part.indices.size();
    if (index_count >= no_index) {
        return Error{ErrorCode::limit, concat("it has ", index_count / 3,
                                              " triangles, too many for 32 bits: split it")};
    }

    Indices dropped(mesh.parts.size());
    for_each_index(jobs, mesh.parts.size(), 1, [&](std::size_t i) {
        dropped[i] = complete(mesh.parts[i], uses[i], settings, jobs);
    });
    GALLEY_LET(std::vector<Channel> channels, choose_channels(mesh, settings, placement));
    std::vector<PackedPart> parts(mesh.parts.size());
    for_each_index(jobs, parts.size(), 1, [&](std::size_t i) {
        parts[i] = pack(mesh.parts[i], channels, settings.keep_order || uses[i].keeps_order, jobs);
    });

    BuiltMesh built;
    built.dropped_triangles = std::accumulate(dropped.begin(), dropped.end(), 0U);
    for (const ImportedTarget& target : mesh.targets) {
        built.targets.push_back({target.name, target.weight});
    }
    GALLEY_TRY(assemble(built, parts, channels, settings.layout.streams, jobs));
    parts.clear();
    warn_of_errors(built, settings, placement);
    add_lods_and_meshlets(built, uses, settings, jobs);
    return built;
}

std::string mesh_libraries() {
    return concat("meshoptimizer ", MESHOPTIMIZER_VERSION);
}

} // namespace galley
