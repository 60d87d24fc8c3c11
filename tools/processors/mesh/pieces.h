// A large mesh is cut into compact pieces, so that meshoptimizer works on all cores, and on data
// that stays in their caches. The cuts depend on the mesh alone.

#pragma once

#include "processors/mesh/indexing.h"

namespace galley {

/// Some triangles, as a mesh of their own.
struct Piece {
    Indices vertices; ///< the number that each has in the whole
    Indices indices;  ///< into `vertices`
};

/// Triangles, grouped by where they lie.
class Pieces {
public:
    /// About the most triangles in one piece.
    static constexpr std::size_t limit = std::size_t{1} << 16U;

    /// `positions` has three floats a vertex. `triangles` must outlive this.
    Pieces(std::span<const std::uint32_t> triangles, std::span<const float> positions,
           JobSystem& jobs, std::size_t most = limit);

    [[nodiscard]] std::size_t size() const { return buckets_.size(); }

    /// The indices in all pieces before this one.
    [[nodiscard]] std::size_t first_index(std::size_t piece) const {
        return std::size_t{3} * buckets_.starts[piece];
    }

    /// It may be empty. Its triangles are in their old order.
    [[nodiscard]] Piece take(std::size_t piece) const;

private:
    std::span<const std::uint32_t> triangles_;
    Buckets buckets_;
};

/// The same triangles, in an order that lets a GPU shade each vertex few times.
[[nodiscard]] Indices order_for_cache(std::span<const std::uint32_t> triangles,
                                      std::span<const float> positions, JobSystem& jobs);

/// Starts each triangle at the corner where the last one ended, or else ends it at its highest. A
/// GPU does not care, and zstd makes a large mesh's indices up to a tenth smaller. For their final
/// numbers.
void turn_for_compression(std::span<std::uint32_t> triangles, JobSystem& jobs);

} // namespace galley
