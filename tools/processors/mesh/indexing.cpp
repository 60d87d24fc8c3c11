#include "processors/mesh/indexing.h"

#include <algorithm>
#include <array>
#include <utility>

namespace galley {
namespace {

constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;

std::uint32_t word_of(const Column& column, std::size_t vertex, std::size_t at) {
    constexpr std::uint32_t negative_zero = 0x80000000;
    const auto word = load<std::uint32_t>(column.data + vertex * column.stride + at);
    return column.holds_floats && word == negative_zero ? 0 : word;
}

std::uint64_t hash_of(std::span<const Column> columns, std::size_t vertex) {
    std::uint64_t hash = 0;
    for (const Column& column : columns) {
        for (std::size_t at = 0; at < column.size; at += 4) {
            hash = (std::rotl(hash, 29) ^ word_of(column, vertex, at)) * golden;
        }
    }
    return (hash ^ hash >> 32U) * golden;
}

bool are_equal(std::span<const Column> columns, std::size_t a, std::size_t b) {
    for (const Column& column : columns) {
        for (std::size_t at = 0; at < column.size; at += 4) {
            if (word_of(column, a, at) != word_of(column, b, at)) return false;
        }
    }
    return true;
}

/// With a table of `range` entries, the first of which is for `lowest`.
Indices renumber_within(std::span<std::uint32_t> indices, std::uint32_t lowest, std::size_t range) {
    Indices numbers(range, no_index), vertices(std::min(range, indices.size()));
    std::uint32_t count = 0;
    for (std::uint32_t& index : indices) {
        std::uint32_t& number = numbers[index - lowest];
        if (number == no_index) {
            vertices[count] = index;
            number = count++;
        }
        index = number;
    }
    vertices.resize(count);
    if (count < vertices.capacity() / 2) vertices.shrink_to_fit();
    return vertices;
}

/// The least and the greatest, in lanes that a compiler makes vectors of.
std::pair<std::uint32_t, std::uint32_t> ends_of(std::span<const std::uint32_t> indices) {
    constexpr std::size_t lanes = 8;
    std::array<std::uint32_t, lanes> low = {}, high = {};
    low.fill(no_index);
    const auto take = [&](std::size_t count) {
        for (std::size_t k = 0; k < count; ++k) {
            low[k] = std::min(low[k], indices[k]);
            high[k] = std::max(high[k], indices[k]);
        }
    };
    for (; indices.size() >= lanes; indices = indices.subspan(lanes)) take(lanes);
    take(indices.size());
    return {std::ranges::min(low), std::ranges::max(high)};
}

} // namespace

Buckets bucket_by(std::span<const std::uint16_t> keys, std::size_t bucket_count, JobSystem& jobs) {
    const std::size_t grain = std::max(mesh_grain, keys.size() / 64);
    const std::size_t blocks = (keys.size() + grain - 1) / grain;
    Indices cursors(blocks * bucket_count);
    jobs.parallel_for(keys.size(), grain, [&](std::size_t begin, std::size_t end) {
        std::uint32_t* counts = &cursors[begin / grain * bucket_count];
        for (std::size_t i = begin; i < end; ++i) ++counts[keys[i]];
    });

    Buckets buckets = {{0}, Indices(keys.size())};
    std::uint32_t total = 0;
    for (std::size_t bucket = 0; bucket < bucket_count; ++bucket) {
        for (std::size_t block = 0; block < blocks; ++block) {
            total += std::exchange(cursors[block * bucket_count + bucket], total);
        }
        buckets.starts.push_back(total);
    }
    jobs.parallel_for(keys.size(), grain, [&](std::size_t begin, std::size_t end) {
        std::uint32_t* next = &cursors[begin / grain * bucket_count];
        for (std::size_t i = begin; i < end; ++i) {
            buckets.items[next[keys[i]]++] = static_cast<std::uint32_t>(i);
        }
    });
    return buckets;
}

// One table for a large mesh would miss the cache at every probe. So the vertices are dealt out by
// their hashes, and each bucket has a small table, in a job of its own.
Indices first_equal(std::span<const Column> columns, std::size_t count, JobSystem& jobs) {
    const std::size_t bucket_count = std::bit_ceil(std::min<std::size_t>(count / mesh_grain, 1024));
    std::vector<std::uint16_t> keys(count);
    Indices first(count); // holds a vertex's hash until its bucket is done
    for_each_index(jobs, count, mesh_grain, [&](std::size_t i) {
        const std::uint64_t hash = hash_of(columns, i);
        first[i] = static_cast<std::uint32_t>(hash >> 32U);
        keys[i] = static_cast<std::uint16_t>(hash >> 22U & (bucket_count - 1));
    });

    const Buckets buckets = bucket_by(keys, bucket_count, jobs);
    for_each_index(jobs, bucket_count, 1, [&](std::size_t bucket) {
        const std::span<const std::uint32_t> vertices = buckets[bucket];
        Indices hashes(vertices.size());
        for (std::size_t i = 0; i < vertices.size(); ++i) hashes[i] = first[vertices[i]];
        Indices table(std::bit_ceil(3 * vertices.size()), no_index);
        const std::size_t mask = table.size() - 1;
        for (std::uint32_t i = 0; i < vertices.size(); ++i) {
            const auto matches = [&](std::uint32_t other) {
                return hashes[other] == hashes[i] &&
                       are_equal(columns, vertices[other], vertices[i]);
            };
            std::size_t at = hashes[i] & mask;
            while (table[at] != no_index && !matches(table[at])) at = (at + 1) & mask;
            if (table[at] == no_index) table[at] = i;
            first[vertices[i]] = vertices[table[at]];
        }
    });
    return first;
}

Indices renumber(std::span<std::uint32_t> indices) {
    const auto [lowest, highest] = ends_of(indices);
    const std::size_t range = indices.empty() ? 0 : std::size_t{highest} - lowest + 1;
    if (range <= 2 * indices.size()) return renumber_within(indices, lowest, range);

    // A few vertices from all over a large mesh. They mostly come in runs, so closing the gaps
    // between the pages that have any makes a small table, and is faster than hashing them.
    constexpr std::uint32_t page = 16;
    Indices pages(indices.size());
    for (std::size_t i = 0; i < indices.size(); ++i) pages[i] = indices[i] / page;
    const Indices used = renumber(pages);
    for (std::size_t i = 0; i < indices.size(); ++i) {
        indices[i] = pages[i] * page + indices[i] % page;
    }
    Indices vertices = renumber_within(indices, 0, used.size() * page);
    for (std::uint32_t& vertex : vertices) vertex = used[vertex / page] * page + vertex % page;
    return vertices;
}

std::vector<float> gather(std::span<const float> values, std::size_t width,
                          std::span<const std::uint32_t> vertices) {
    if (values.empty()) return {};
    std::vector<float> gathered(vertices.size() * width);
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        for (std::size_t k = 0; k < width; ++k) {
            gathered[i * width + k] = values[vertices[i] * width + k];
        }
    }
    return gathered;
}

} // namespace galley
