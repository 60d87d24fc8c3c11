#include "processors/mesh/corner_fans.h"

#include "processors/mesh/part_edits.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace galley {
namespace {

Buckets corners_by_vertex(std::span<const std::uint32_t> indices, std::size_t vertex_count) {
    Buckets corners = {Indices(vertex_count + 1), Indices(indices.size())};
    for (const std::uint32_t vertex : indices) ++corners.starts[vertex];
    std::partial_sum(corners.starts.begin(), corners.starts.end(), corners.starts.begin());
    for (auto corner = static_cast<std::uint32_t>(indices.size()); corner-- > 0;) {
        corners.items[--corners.starts[indices[corner]]] = corner;
    }
    return corners;
}

/// Sets of corners, each known by its lowest. Sets at different vertices may be joined at once.
class CornerSets {
public:
    explicit CornerSets(std::size_t count) : parents_(count) {
        std::iota(parents_.begin(), parents_.end(), 0U);
    }

    void join(std::uint32_t a, std::uint32_t b) {
        a = root_of(a);
        b = root_of(b);
        parents_[std::max(a, b)] = std::min(a, b);
    }

    /// A parent comes before its children, so it has its number by then.
    [[nodiscard]] Fans numbered() && {
        std::uint32_t count = 0;
        for (std::uint32_t i = 0; i < parents_.size(); ++i) {
            parents_[i] = parents_[i] == i ? count++ : parents_[parents_[i]];
        }
        return {count, std::move(parents_)};
    }

private:
    std::uint32_t root_of(std::uint32_t corner) {
        while (parents_[corner] != corner) corner = parents_[corner] = parents_[parents_[corner]];
        return corner;
    }

    Indices parents_;
};

/// An edge that leaves a vertex in one triangle arrives there in the next. Where more than two
/// triangles share an edge, they pair off in their order.
Fans find_fans(std::span<const std::uint32_t> welded, std::size_t vertex_count,
               FunctionRef<bool(std::size_t, std::size_t)> joins, JobSystem& jobs) {
    const Buckets corners = corners_by_vertex(welded, vertex_count);
    CornerSets sets(welded.size());
    jobs.parallel_for(vertex_count, mesh_grain, [&](std::size_t begin, std::size_t end) {
        std::vector<std::uint64_t> leaving, arriving; // the edge's other vertex, then the corner
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            leaving.clear();
            arriving.clear();
            for (const std::uint32_t corner : corners[vertex]) {
                leaving.push_back(std::uint64_t{welded[next_corner(corner)]} << 32U | corner);
                arriving.push_back(std::uint64_t{welded[previous_corner(corner)]} << 32U | corner);
            }
            std::ranges::sort(leaving);
            std::ranges::sort(arriving);
            auto match = arriving.begin();
            for (const std::uint64_t edge : leaving) {
                while (match != arriving.end() && *match >> 32U < edge >> 32U) ++match;
                if (match == arriving.end() || *match >> 32U != edge >> 32U) continue;
                const auto a = static_cast<std::uint32_t>(edge);
                const auto b = static_cast<std::uint32_t>(*match++);
                if (joins(a / 3, b / 3)) sets.join(a, b);
            }
        }
    });
    return std::move(sets).numbered();
}

} // namespace

Indices welded_indices(const ImportedPart& part, std::span<const Column> columns, JobSystem& jobs) {
    const Indices first = first_equal(columns, part.vertex_count(), jobs);
    Indices welded(part.indices.size());
    for_each_index(jobs, welded.size(), mesh_grain,
                   [&](std::size_t i) { welded[i] = first[part.indices[i]]; });
    return welded;
}

Fans split_into_fans(ImportedPart& part, std::span<const std::uint32_t> welded,
                     FunctionRef<bool(std::size_t, std::size_t)> joins, JobSystem& jobs) {
    Fans fans = find_fans(welded, part.vertex_count(), joins, jobs);
    fans.of_vertex.assign(part.vertex_count(), no_index);
    Indices originals(part.vertex_count());
    std::iota(originals.begin(), originals.end(), 0U);
    std::unordered_map<std::uint64_t, std::uint32_t> copies;
    for (std::size_t corner = 0; corner < part.indices.size(); ++corner) {
        std::uint32_t& vertex = part.indices[corner];
        const std::uint32_t fan = fans.of_corner[corner];
        if (fans.of_vertex[vertex] == no_index) fans.of_vertex[vertex] = fan;
        if (fans.of_vertex[vertex] == fan) continue;
        const auto [copy, is_new] = copies.try_emplace(
            std::uint64_t{fan} << 32U | vertex, static_cast<std::uint32_t>(originals.size()));
        if (is_new) {
            originals.push_back(vertex);
            fans.of_vertex.push_back(fan);
        }
        vertex = copy->second;
    }
    if (!copies.empty()) keep_vertices(part, originals);
    return fans;
}

} // namespace galley
