// A cold `galley cook` of one PNG file with mips, from the start of the process to its exit, and
// the same work stage by stage on one thread. `texture_bench FILE` takes another image.

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>
#include <galley_internal/core/file.h>

#include "measure.h"
#include "os/disk.h"
#include "os/large_blocks_new.h" // as `galley` does
#include "os/path.h"
#include "os/program.h"
#include "os/system.h"
#include "processors/texture/texture_cook.h"
#include "processors/texture/texture_encoding.h"
#include "support/corpus.h"

#include <array>

namespace galley::bench {
namespace {

constexpr int rounds = 9;
constexpr const char* default_image = "models/gltf/pbr/WaterBottle/glTF/WaterBottle_baseColor.png";

enum Row : std::uint8_t { decode, mips, encode, hash, rest, one_thread, all_threads, row_count };
constexpr std::array<const char*, row_count> row_names = {"decode",
                                                          "survey and mips",
                                                          "encode",
                                                          "hash the source and the payload",
                                                          "start, plan, write cache and tree, exit",
                                                          "whole process, -j1",
                                                          "whole process, all cores"};
using Times = std::array<double, row_count>;

Result<void> time_stages(Bytes file, Times& times) {
    const TextureSettings settings;
    JobSystem jobs({.workers = 1});
    NoTools tools;
    std::int64_t last = steady_clock();
    const auto lap = [&](Row row) {
        const std::int64_t now = steady_clock();
        times[row] = static_cast<double>(now - std::exchange(last, now)) * 1e-9;
    };
    GALLEY_LET(DecodedImage decoded, decode_image(file, decode_options(settings, 32768)));
    lap(decode);
    std::vector<Image> images;
    images.push_back(std::move(decoded.image));
    GALLEY_LET(const TextureMips texture, make_mips(std::move(images), settings, jobs));
    lap(mips);
    GALLEY_LET(const Buffer payload, encode_texture(texture, jobs, tools));
    lap(encode);
    for (const Bytes bytes : {file, Bytes(payload)}) static_cast<void>(sha256(bytes));
    lap(hash);
    return {};
}

Result<double> time_cook(const std::string& project, unsigned threads) {
    for (const char* disposable : {".galley", "cooked"})
        GALLEY_TRY(remove_tree(join_path(project, disposable)));
    GALLEY_LET(const std::string own, program_path());
    Result<void> outcome;
    const double time = seconds([&] {
        outcome = run_program(join_path(folder_of(own), "galley"),
                              {"-C", project, "cook", concat("-j", threads)}, 600);
    });
    GALLEY_TRY(outcome);
    return time;
}

Result<void> measure(const std::string& image, const std::string& project) {
    GALLEY_LET(const Buffer file, read_file(image));
    GALLEY_LET(const ImageHeader header, read_image_header(file));
    GALLEY_TRY(replace_file(join_path(project, "image.png"), file));
    GALLEY_TRY(replace_file(join_path(project, "galley.toml"), {}));

    std::array<std::vector<double>, row_count> samples;
    for (int round = 0; round < rounds; ++round) {
        Times times = {};
        GALLEY_TRY(time_stages(file, times));
        GALLEY_LET(times[one_thread], time_cook(project, 1));
        GALLEY_LET(times[all_threads], time_cook(project, std::thread::hardware_concurrency()));
        times[rest] = times[one_thread] - times[decode] - times[mips] - times[encode] - times[hash];
        for (std::size_t row = 0; row < row_count; ++row) samples[row].push_back(times[row]);
    }
    std::printf("%ux%u pixels in %s, medians of %d\n", header.width, header.height,
                size_text(file.size()).c_str(), rounds);
    for (std::size_t row = 0; row < row_count; ++row) {
        std::printf("  %-44s%8.1f ms\n", row_names[row], 1000 * median(samples[row]));
        record_seconds(row_names[row], median(samples[row]));
    }
    return {};
}

Result<void> run(const std::string& image) {
    if (!environment_variable("GALLEY_CACHE_DIR").empty())
        return Error{ErrorCode::invalid, "unset GALLEY_CACHE_DIR, so that each cook is cold"};
    return_large_blocks_promptly(); // as `galley` does, so that both pay for fresh pages
    GALLEY_LET(const std::string project, create_temporary_folder());
    Result<void> outcome = measure(image, project);
    GALLEY_TRY(remove_tree(project));
    return outcome;
}

} // namespace
} // namespace galley::bench

int main(int count, char** arguments) {
    using namespace galley;
    if (count < 2 && !has_corpus()) {
        std::puts("skipped: there is no corpus, and no image was named");
        return 0;
    }
    const Result<void> outcome =
        bench::run(count > 1 ? arguments[1] : corpus_path(bench::default_image));
    if (!outcome) std::fprintf(stderr, "%s\n", outcome.error().message.c_str());
    return outcome ? 0 : 1;
}
