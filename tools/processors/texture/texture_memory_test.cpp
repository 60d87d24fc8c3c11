#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include "processors/texture/images/png_file.h"
#include "processors/texture/texture_cook.h"
#include "processors/texture/texture_memory.h"
#include "support/allocations.h"
#include "support/results.h"

namespace galley {
namespace {

Buffer striped_png(Depth depth) {
    constexpr std::uint32_t width = 1024;
    constexpr std::uint32_t height = 512;
    Buffer samples(std::size_t{width} * height * 4 * static_cast<std::size_t>(depth), 200);
    std::fill_n(samples.begin(), samples.size() / 2, 0);
    return write_png(samples, width, height, PngColor::rgba, depth);
}

TEST(TextureMemory, TheEstimateIsNeverTooLowNorFarTooHigh) {
    using Role = TextureRole;
    using Format = TextureFormat;
    JobSystem jobs({.workers = 1});
    NoTools tools;
    const Buffer shallow = striped_png(Depth::u8);
    const Buffer halves =
        must(cook_texture(shallow, {.format = Format::rgba16f, .mips = false}, 1024, jobs, tools))
            .bytes;
    const TextureSettings all_settings[] = {{.quality = EncodeQuality::fast},
                                            {.role = Role::sprite},
                                            {.role = Role::height},
                                            {.role = Role::hdr},
                                            {.format = Format::rgba8, .max_size = 1000},
                                            {.format = Format::rgba16f, .max_size = 100},
                                            {.format = Format::rgba8, .cube = true},
                                            {.format = Format::rgba16f, .cube = true}};
    for (const Buffer& file : {shallow, striped_png(Depth::u16), halves}) {
        for (const TextureSettings& settings : all_settings) {
            SCOPED_TRACE(
                concat("a file of ", file.size(), " bytes, settings ", &settings - all_settings));
            const std::size_t before = most_allocated_bytes = allocated_bytes.load();
            must(cook_texture(file, settings, 1024, jobs, tools));
            const std::uint64_t peak = most_allocated_bytes - before + file.size();
            const std::uint64_t estimate = estimate_texture_memory(file, file.size(), settings);
            EXPECT_GE(estimate, peak);
            EXPECT_LT(estimate, 3 * peak);
        }
    }
}

} // namespace
} // namespace galley
