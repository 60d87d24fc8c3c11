// Finding, grouping and renumbering vertices. Nothing here depends on the number of threads.

#pragma once

#include <galley/core/bytes.h>
#include <galley/jobs/job_system.h>

namespace galley {

using Indices = std::vector<std::uint32_t>;

/// In place of an index.
inline constexpr std::uint32_t no_index = 0xFFFFFFFF;

/// The vertices or triangles that one job takes.
inline constexpr std::size_t mesh_grain = std::size_t{1} << 15U;

/// `work(i)` for each `i` below `count`, `grain` to a job.
template <class Work>
void for_each_index(JobSystem& jobs, std::size_t count, std::size_t grain, const Work& work) {
    jobs.parallel_for(count, grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) work(i);
    });
}

/// The numbers from 0 on, sorted by a key. Within a bucket they rise.
struct Buckets {
    Indices starts; ///< one more than there are buckets
    Indices items;

    [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
    [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t bucket) const {
        return std::span(items).subspan(starts[bucket], starts[bucket + 1] - starts[bucket]);
    }
};

/// `keys[i]` is the bucket of `i`. For few buckets: each job counts all of them.
[[nodiscard]] Buckets bucket_by(std::span<const std::uint16_t> keys, std::size_t bucket_count,
                                JobSystem& jobs);

/// One attribute of many vertices.
struct Column {
    const std::uint8_t* data = nullptr;
    std::size_t size = 0; ///< of a value; a multiple of 4
    std::size_t stride = 0;
    bool holds_floats = false; ///< then the two zeros are equal

    [[nodiscard]] static Column of_floats(std::span<const float> values, std::size_t width) {
        return {bytes_of(values).data(), width * sizeof(float), width * sizeof(float), true};
    }
};

/// For each of `count` vertices, the first one that equals it in all columns.
[[nodiscard]] Indices first_equal(std::span<const Column> columns, std::size_t count,
                                  JobSystem& jobs);

/// Numbers the vertices from 0 as `indices` first use them, and gives the old number of each.
[[nodiscard]] Indices renumber(std::span<std::uint32_t> indices);

/// The `width` values of each of `vertices`; none if there are no `values`.
[[nodiscard]] std::vector<float> gather(std::span<const float> values, std::size_t width,
                                        std::span<const std::uint32_t> vertices);

} // namespace galley
