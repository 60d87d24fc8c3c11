// Each level is simplified from the one before, and its error is added to that one's.
//
// All parts are simplified as one surface. They share no vertex, so to the simplifier a border
// between two is a seam like that between UV islands: it shortens both sides in step, and no crack
// opens. Simplifying each part alone would have to lock those borders, and would ruin small parts
// long before large ones.

#include "processors/mesh/lod_chain.h"

#include "processors/mesh/pieces.h"
#include "processors/mesh/vertex_layout.h"

#include <meshoptimizer.h>

#include <algorithm>

namespace galley {
namespace {

/// With fewer, a draw call costs more than its triangles.
constexpr std::size_t fewest_triangles = 32;

/// Numbers at each vertex that should change little along a surface that is simplified.
struct Appearance {
    std::vector<float> weights; ///< one for each number
    std::vector<float> values;
};

/// A fixed point in the cube from -1 to 1 for each `seed`.
Float3 scattered(std::uint32_t seed) {
    std::uint64_t bits = (seed + std::uint64_t{1}) * 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 32U) * 0xD6E8FEB86659FD93;
    const auto part = [&](unsigned shift) {
        return static_cast<float>(bits >> shift & 0xFFFFU) / 0x8000 - 1;
    };
    return {part(16), part(32), part(48)};
}

/// Any number of joints as three numbers: the mean of a point for each, by their weights.
Float4 skin_at(const BuiltMesh& mesh, std::size_t vertex) {
    const auto joints =
        std::ranges::find(mesh.attributes, Semantic::joints, &VertexAttribute::semantic);
    const auto sets = (mesh.attributes.end() - joints) / 2;
    Float4 sum = {};
    for (auto set = joints; set != joints + sets; ++set) {
        const Float4 ids = mesh.value(*set, vertex), weights = mesh.value(set[sets], vertex);
        for (std::size_t i = 0; i < 4; ++i) {
            const Float3 point = scattered(static_cast<std::uint32_t>(ids[i]));
            for (std::size_t k = 0; k < 3; ++k) sum[k] += point[k] * weights[i];
        }
    }
    return sum;
}

/// The same for morph targets. A move counts as a share of its target's reach, and a change of UV
/// or colour as it is.
template <Semantic Of>
Float4 morphs_at(const BuiltMesh& mesh, std::size_t vertex) {
    Float4 sum = {};
    for (std::uint32_t i = 0; i < mesh.targets.size(); ++i) {
        const double unit = Of == Semantic::position ? longest_side(mesh.targets[i].reach) : 1;
        for (const VertexAttribute& delta : mesh.deltas_of(mesh.targets[i])) {
            if (delta.semantic != Of || delta.set != 0 || unit == 0) continue;
            const Float4 value = mesh.value(delta, vertex);
            const Float3 mix = scattered(i);
            for (std::size_t k = 0; k < width_of(Of); ++k) {
                const float share = mix[k % 3] + (mix[k % 3] < 0 ? -1.F : 1.F);
                sum[k] += static_cast<float>(value[k] / unit) * share;
            }
        }
    }
    return sum;
}

Appearance appearance_of(const BuiltMesh& mesh, JobSystem& jobs) {
    struct Source {
        const VertexAttribute* attribute;
        Float4 (*otherwise)(const BuiltMesh&, std::size_t);
        std::size_t width;
    };
    std::vector<Source> sources;
    Appearance appearance;
    const auto add = [&](const Source& source, float weight) {
        sources.push_back(source);
        appearance.weights.insert(appearance.weights.end(), source.width, weight);
    };
    for (const VertexAttribute& attribute : mesh.attributes) {
        if (attribute.set != 0) continue;
        if (attribute.semantic == Semantic::normal) add({&attribute, nullptr, 3}, 0.5F);
        if (attribute.semantic == Semantic::uv) add({&attribute, nullptr, 2}, 1);
        if (attribute.semantic == Semantic::color) add({&attribute, nullptr, 4}, 1);
        if (attribute.semantic == Semantic::joints) add({nullptr, skin_at, 3}, 1);
    }
    if (!mesh.targets.empty()) add({nullptr, morphs_at<Semantic::position>, 3}, 1);
    const auto morphs = [&](Semantic semantic) {
        return std::ranges::count(mesh.deltas, semantic, &VertexAttribute::semantic) > 0;
    };
    if (morphs(Semantic::uv)) add({nullptr, morphs_at<Semantic::uv>, 2}, 1);
    if (morphs(Semantic::color)) add({nullptr, morphs_at<Semantic::color>, 4}, 1);

    appearance.values.resize(mesh.vertex_count * appearance.weights.size());
    for_each_index(jobs, mesh.vertex_count, mesh_grain, [&](std::size_t vertex) {
        constexpr float tame = 1e6; // the simplifier squares them, in floats
        float* to = appearance.values.data() + vertex * appearance.weights.size();
        for (const auto& [attribute, otherwise, width] : sources) {
            const Float4 value =
                attribute ? mesh.value(*attribute, vertex) : otherwise(mesh, vertex);
            for (std::size_t k = 0; k < width; ++k) *to++ = std::clamp(value[k], -tame, tame);
        }
    });
    return appearance;
}

std::size_t part_of(const BuiltMesh& mesh, std::uint32_t vertex) {
    const auto after = std::ranges::upper_bound(mesh.first_vertices, vertex);
    return static_cast<std::size_t>(after - mesh.first_vertices.begin()) - 1;
}

class Simplifier {
public:
    Simplifier(const BuiltMesh& mesh, std::span<const float> positions,
               const MeshSettings& settings, JobSystem& jobs);

    /// Takes `triangles` toward the next level, within `allowed`, and gives the error of that step.
    float simplify(Indices& triangles, float allowed) const;

private:
    void find_seams();
    [[nodiscard]] Indices owners_of_places(std::span<const Piece> pieces) const;
    float simplify(Piece& piece, const Indices& owners, float allowed) const;

    const BuiltMesh* mesh_;
    std::span<const float> positions_;
    const MeshSettings* settings_;
    JobSystem* jobs_;
    Appearance appearance_;
    Indices places_; ///< for each vertex, the first one at its position
    Buffer is_seam_; ///< by place
};

Simplifier::Simplifier(const BuiltMesh& mesh, std::span<const float> positions,
                       const MeshSettings& settings, JobSystem& jobs)
    : mesh_(&mesh), positions_(positions), settings_(&settings), jobs_(&jobs),
      appearance_(appearance_of(mesh, jobs)), is_seam_(mesh.vertex_count) {
    const Column column = Column::of_floats(positions, 3);
    places_ = first_equal({&column, 1}, mesh.vertex_count, jobs);
    find_seams();
}

/// A hard edge may be smoothed over, at a cost, or a flat-shaded mesh could not be simplified at
/// all. Any other difference between the vertices at one place is a seam, which stays.
void Simplifier::find_seams() {
    std::vector<VertexAttribute> strict;
    for (const VertexAttribute& attribute : mesh_->attributes) {
        if (attribute.semantic > Semantic::tangent) strict.push_back(attribute);
    }
    for (const VertexAttribute& delta : mesh_->deltas) {
        if (!is_direction(delta.semantic)) strict.push_back(delta);
    }
    for (std::uint32_t vertex = 0; vertex < places_.size(); ++vertex) {
        const std::uint32_t place = places_[vertex];
        const auto differs = [&](const VertexAttribute& attribute) {
            const std::uint8_t* first = &mesh_->vertices[attribute.offset];
            return std::memcmp(first + std::size_t{vertex} * attribute.stride,
                               first + std::size_t{place} * attribute.stride,
                               size_of(attribute.format)) != 0;
        };
        if (place != vertex && (part_of(*mesh_, place) != part_of(*mesh_, vertex) ||
                                std::ranges::any_of(strict, differs))) {
            is_seam_[place] = 1;
        }
    }
}

/// In place of the number of the one piece that has a place.
constexpr std::uint32_t several = no_index - 1;

Indices Simplifier::owners_of_places(std::span<const Piece> pieces) const {
    if (pieces.size() == 1) return {};
    Indices owners(places_.size(), no_index);
    for (std::uint32_t i = 0; i < pieces.size(); ++i) {
        for (const std::uint32_t vertex : pieces[i].vertices) {
            std::uint32_t& owner = owners[places_[vertex]];
            owner = owner == no_index || owner == i ? i : several;
        }
    }
    return owners;
}

float Simplifier::simplify(Piece& piece, const Indices& owners, float allowed) const {
    if (piece.indices.empty()) return 0;
    Buffer flags(piece.vertices.size());
    for (std::size_t i = 0; i < flags.size(); ++i) {
        const std::uint32_t place = places_[piece.vertices[i]];
        if (is_seam_[place] != 0) flags[i] |= meshopt_SimplifyVertex_Protect;
        if (!owners.empty() && owners[place] == several) flags[i] |= meshopt_SimplifyVertex_Lock;
    }
    unsigned options = meshopt_SimplifyErrorAbsolute | meshopt_SimplifyPermissive;
    if (settings_->lod_lock_border) options |= meshopt_SimplifyLockBorder;
    if (mesh_->deforms()) options |= meshopt_SimplifyRegularize;
    // What looks like a small island may go on in another piece or mesh, or grow.
    if (owners.empty() && !settings_->lod_lock_border && mesh_->targets.empty()) {
        options |= meshopt_SimplifyPrune;
    }

    const std::size_t width = appearance_.weights.size();
    const std::vector<float> positions = gather(positions_, 3, piece.vertices);
    const std::vector<float> values = gather(appearance_.values, width, piece.vertices);
    const double share = static_cast<double>(piece.indices.size()) * settings_->lod_ratio;
    float error = 0;
    piece.indices.resize(meshopt_simplifyWithAttributes(
        piece.indices.data(), piece.indices.data(), piece.indices.size(), positions.data(),
        flags.size(), 3 * sizeof(float), values.data(), width * sizeof(float),
        appearance_.weights.data(), width, flags.data(), static_cast<std::size_t>(share) / 3 * 3,
        allowed, options, &error));
    return error;
}

// A large mesh is cut anew for each level, so the cuts, which cannot be simplified, do not last.
float Simplifier::simplify(Indices& triangles, float allowed) const {
    const Pieces cut(triangles, positions_, *jobs_);
    std::vector<Piece> pieces(cut.size());
    for_each_index(*jobs_, cut.size(), 1, [&](std::size_t i) { pieces[i] = cut.take(i); });
    const Indices owners = owners_of_places(pieces);
    std::vector<float> errors(pieces.size());
    for_each_index(*jobs_, pieces.size(), 1,
                   [&](std::size_t i) { errors[i] = simplify(pieces[i], owners, allowed); });
    triangles.clear();
    for (const Piece& piece : pieces) {
        for (const std::uint32_t index : piece.indices) triangles.push_back(piece.vertices[index]);
    }
    return std::ranges::max(errors);
}

/// Undoes what cutting into pieces did to the artist's order. Vertices are numbered as that order
/// first uses them, so layers that share none come back exactly in theirs.
void restore_order(Indices& run) {
    using Triangle = std::array<std::uint32_t, 3>;
    if (run.empty()) return;
    std::vector<Triangle> triangles(run.size() / 3);
    std::memcpy(triangles.data(), run.data(), bytes_of(std::span(run)).size());
    std::ranges::stable_sort(triangles, {}, [](const Triangle& t) { return std::ranges::max(t); });
    std::memcpy(run.data(), triangles.data(), bytes_of(std::span(run)).size());
}

/// Lines and points are the same at every level.
void append_level(BuiltMesh& mesh, const Indices& triangles, std::span<const float> positions,
                  FunctionRef<bool(std::size_t)> keeps_order, JobSystem& jobs) {
    std::vector<Indices> runs(mesh.first_vertices.size());
    for (auto corner = triangles.begin(); corner != triangles.end(); corner += 3) {
        Indices& run = runs[part_of(mesh, *corner)];
        run.insert(run.end(), corner, corner + 3);
    }
    for_each_index(jobs, runs.size(), 1, [&](std::size_t i) {
        if (keeps_order(i)) {
            if (mesh.lods[0].triangle_count > Pieces::limit) restore_order(runs[i]);
            return;
        }
        runs[i] = order_for_cache(runs[i], positions, jobs);
        turn_for_compression(runs[i], jobs);
    });
    for (std::size_t i = 0; i < runs.size(); ++i) {
        MeshPart part = mesh.parts[i];
        if (part.topology == Topology::triangles) {
            part.first_index = static_cast<std::uint32_t>(mesh.indices.size());
            part.index_count = static_cast<std::uint32_t>(runs[i].size());
            mesh.indices.insert(mesh.indices.end(), runs[i].begin(), runs[i].end());
        }
        mesh.parts.push_back(part);
    }
}

} // namespace

bool may_have_lods(const BuiltMesh& mesh, const MeshSettings& settings) {
    return mesh.lods.size() <= settings.lods &&
           static_cast<float>(mesh.lods.back().triangle_count) * settings.lod_ratio >=
               fewest_triangles;
}

void add_lods(BuiltMesh& mesh, std::span<const float> positions, std::span<const PartUse> uses,
              const MeshSettings& settings, JobSystem& jobs) {
    if (!may_have_lods(mesh, settings)) return;
    const Simplifier simplifier(mesh, positions, settings, jobs);
    const auto limit = static_cast<float>(settings.lod_error * longest_side(mesh.bounds));
    const auto keeps_order = [&](std::size_t i) {
        return settings.keep_order || uses[i].keeps_order;
    };
    Indices triangles(mesh.indices.begin(),
                      mesh.indices.begin() + std::ptrdiff_t{3} * mesh.lods[0].triangle_count);
    while (may_have_lods(mesh, settings)) {
        const MeshLod last = mesh.lods.back();
        const float error = simplifier.simplify(triangles, std::max(limit - last.error, 0.F));
        const auto count = static_cast<std::uint32_t>(triangles.size() / 3);
        // A level is worth its memory if it comes half of the way to its target.
        const double worthwhile = last.triangle_count * (1.0 + settings.lod_ratio) / 2;
        if (count == 0 || count > worthwhile ||
            !fits(mesh.indices.size(), triangles.size(), no_index)) {
            break;
        }
        append_level(mesh, triangles, positions, keeps_order, jobs);
        mesh.lods.push_back({count, last.error + error});
    }
}

} // namespace galley
