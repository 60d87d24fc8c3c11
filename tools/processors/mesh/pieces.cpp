#include "processors/mesh/pieces.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace galley {
namespace {

/// A k-d tree whose leaves hold about as many triangles each. It is grown from a sample, since a
/// grid over the bounds would be undone by one far vertex.
class CutTree {
public:
    CutTree(std::span<const std::uint32_t> corners, std::span<const float> positions,
            std::size_t leaves)
        : positions_(positions), planes_(leaves) {
        constexpr std::size_t samples_a_leaf = 256;
        constexpr std::uint64_t prime = 2654435761; // strides that no regular mesh has
        Indices sample(leaves * samples_a_leaf);
        for (std::size_t i = 0; i < sample.size(); ++i) {
            sample[i] = corners[i * prime % corners.size()];
        }
        split(1, sample);
    }

    [[nodiscard]] std::uint16_t leaf_of(std::size_t vertex) const {
        std::size_t node = 1;
        while (node < planes_.size()) {
            const Plane& plane = planes_[node];
            node = 2 * node + (positions_[3 * vertex + plane.axis] >= plane.at ? 1 : 0);
        }
        return static_cast<std::uint16_t>(node - planes_.size());
    }

private:
    struct Plane {
        std::uint32_t axis = 0;
        float at = 0;
    };

    void split(std::size_t node, std::span<std::uint32_t> sample) {
        if (node >= planes_.size()) return;
        const auto along = [&](std::size_t axis) {
            return [this, axis](std::size_t vertex) {
                return std::pair(positions_[3 * vertex + axis], vertex);
            };
        };
        Plane& plane = planes_[node];
        float longest = 0;
        for (std::uint32_t axis = 0; axis < 3; ++axis) {
            const auto [low, high] = std::ranges::minmax(sample, {}, along(axis));
            const float length = along(axis)(high).first - along(axis)(low).first;
            if (length > longest) plane.axis = axis;
            longest = std::max(longest, length);
        }
        const auto lower = sample.first(sample.size() / 2), upper = sample.subspan(lower.size());
        std::ranges::nth_element(sample, upper.begin(), {}, along(plane.axis));
        plane.at = along(plane.axis)(upper[0]).first;
        split(2 * node, lower);
        split(2 * node + 1, upper);
    }

    std::span<const float> positions_;
    std::vector<Plane> planes_; ///< as in a binary heap, from 1
};

/// meshoptimizer has two ways. The one that models a queue takes a third of the time.
enum class Method : std::uint8_t { scores, queue };

constexpr unsigned queue_size = 16;

/// Writes the piece's own indices to `ordered`.
void order(const Piece& piece, Method method, std::span<std::uint32_t> ordered) {
    if (method == Method::queue) {
        meshopt_optimizeVertexCacheFifo(ordered.data(), piece.indices.data(), ordered.size(),
                                        piece.vertices.size(), queue_size);
    } else {
        meshopt_optimizeVertexCache(ordered.data(), piece.indices.data(), ordered.size(),
                                    piece.vertices.size());
    }
}

/// Scores do better on an irregular mesh. On a regular one they depend on starting along a straight
/// border, which a piece lacks, and the queue does better. So a sample decides, on both a plain
/// queue and a GPU that shades vertices in batches of 32.
Method better_method(const Piece& piece, std::span<const float> positions, JobSystem& jobs) {
    const Pieces smaller(piece.indices, gather(positions, 3, piece.vertices), jobs,
                         Pieces::limit / 4);
    const Piece sample = smaller.take(smaller.size() / 2);
    std::array<float, 2> misses = {};
    for_each_index(jobs, misses.size(), 1, [&](std::size_t method) {
        Indices ordered(sample.indices.size());
        order(sample, static_cast<Method>(method), ordered);
        const auto ratio = [&](unsigned cache, unsigned batch) {
            return meshopt_analyzeVertexCache(ordered.data(), ordered.size(),
                                              sample.vertices.size(), cache, batch, batch)
                .acmr;
        };
        misses[method] = ratio(queue_size, 0) + ratio(32, 32);
    });
    return misses[1] < misses[0] ? Method::queue : Method::scores;
}

} // namespace

Pieces::Pieces(std::span<const std::uint32_t> triangles, std::span<const float> positions,
               JobSystem& jobs, std::size_t most)
    : triangles_(triangles) {
    const std::size_t count = triangles.size() / 3;
    if (count <= most) {
        buckets_ = {{0, static_cast<std::uint32_t>(count)}, Indices(count)};
        std::iota(buckets_.items.begin(), buckets_.items.end(), 0U);
        return;
    }
    const std::size_t leaves = std::bit_ceil((count + most - 1) / most);
    const CutTree tree(triangles, positions, leaves);
    // One part of many, or a coarse level, uses too few of the vertices to look at them all.
    const std::size_t vertex_count = positions.size() / 3;
    std::vector<std::uint16_t> of_vertex(vertex_count <= triangles.size() ? vertex_count : 0);
    for_each_index(jobs, of_vertex.size(), mesh_grain,
                   [&](std::size_t i) { of_vertex[i] = tree.leaf_of(i); });
    const auto leaf_at = [&](std::size_t corner) {
        return of_vertex.empty() ? tree.leaf_of(triangles[corner]) : of_vertex[triangles[corner]];
    };
    std::vector<std::uint16_t> of_triangle(count);
    for_each_index(jobs, count, mesh_grain, [&](std::size_t i) {
        of_triangle[i] = std::min({leaf_at(3 * i), leaf_at(3 * i + 1), leaf_at(3 * i + 2)});
    });
    buckets_ = bucket_by(of_triangle, leaves, jobs);
}

Piece Pieces::take(std::size_t piece) const {
    const std::span<const std::uint32_t> members = buckets_[piece];
    Indices indices(3 * members.size());
    for (std::size_t i = 0; i < members.size(); ++i) {
        std::memcpy(&indices[3 * i], &triangles_[std::size_t{3} * members[i]],
                    3 * sizeof(std::uint32_t));
    }
    Indices vertices = renumber(indices);
    return {std::move(vertices), std::move(indices)};
}

Indices order_for_cache(std::span<const std::uint32_t> triangles, std::span<const float> positions,
                        JobSystem& jobs) {
    const Pieces pieces(triangles, positions, jobs);
    const Method method = pieces.size() > 1
                              ? better_method(pieces.take(pieces.size() / 2), positions, jobs)
                              : Method::scores;
    Indices ordered(triangles.size());
    for_each_index(jobs, pieces.size(), 1, [&](std::size_t i) {
        const Piece piece = pieces.take(i);
        const auto run = std::span(ordered).subspan(pieces.first_index(i), piece.indices.size());
        order(piece, method, run);
        for (std::uint32_t& index : run) index = piece.vertices[index];
    });
    return ordered;
}

void turn_for_compression(std::span<std::uint32_t> triangles, JobSystem& jobs) {
    if (triangles.size() / 3 <= Pieces::limit) return; // 16-bit indices gain nothing
    jobs.parallel_for(triangles.size(), 3 * mesh_grain, [&](std::size_t begin, std::size_t end) {
        std::uint32_t last = no_index;
        for (std::size_t at = begin; at < end; at += 3) {
            const std::uint32_t a = triangles[at], b = triangles[at + 1], c = triangles[at + 2];
            const std::uint32_t ring[] = {a, b, c, a, b};
            std::size_t first = c >= std::max(a, b) ? 0 : a >= b ? 1 : 2;
            for (std::size_t k = 0; k < 3; ++k) first = ring[k] == last ? k : first;
            for (std::size_t k = 0; k < 3; ++k) last = triangles[at + k] = ring[first + k];
        }
    });
}

} // namespace galley
