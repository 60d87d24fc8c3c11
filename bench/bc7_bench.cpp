// The BC7 encoder's speed and PSNR on the corpus's game textures, on one thread.
//
// Speed is all pixels over the sum of each image's best CPU time. PSNR is the mean of the images',
// over RGB where an image is opaque and over RGBA elsewhere. It is the same on every machine, so it
// has a floor; speed has none, as no peer runs beside it.

#include "processors/texture/blocks/bc7.h"
#include "support/corpus.h"

#include <hwy/targets.h>
#include <png.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <optional>

namespace galley {
namespace {

struct Texture {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    Buffer rgba;
};

struct Level {
    const char* name;
    EncodeQuality quality;
    int rounds;
    double floor;
};

constexpr Level levels[] = {
    {"fast", EncodeQuality::fast, 15, 42.6},
    {"default", EncodeQuality::normal, 7, 43.45},
    {"best", EncodeQuality::best, 3, 43.7},
};

std::optional<Texture> read_png(const std::string& path) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (png_image_begin_read_from_file(&png, path.c_str()) != 0) {
        png.format = PNG_FORMAT_RGBA;
        Texture texture = {png.width, png.height, Buffer(std::size_t{4} * png.width * png.height)};
        if (png_image_finish_read(&png, nullptr, texture.rgba.data(), 0, nullptr) != 0) {
            return texture;
        }
    }
    std::printf("%s is left out: %s\n", path.c_str(), png.message);
    return std::nullopt;
}

std::vector<Texture> read_folder(const std::string& folder) {
    std::vector<Texture> textures;
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
        if (entry.path().extension() != ".png") continue;
        if (auto texture = read_png(entry.path().string())) textures.push_back(std::move(*texture));
    }
    return textures;
}

double psnr(const Texture& texture, Bytes blocks) {
    Buffer decoded(texture.rgba.size());
    decode_bc7(blocks, texture.width, texture.height, decoded);
    double error = 0;
    bool opaque = true;
    for (std::size_t i = 0; i < decoded.size(); ++i) {
        const int miss = decoded[i] - texture.rgba[i];
        error += miss * miss;
        if (i % 4 == 3 && texture.rgba[i] != 255) opaque = false;
    }
    const double samples = (opaque ? 3.0 : 4.0) * texture.width * texture.height;
    return 10 * std::log10(255.0 * 255.0 * samples / error);
}

struct Measurement {
    double mpixels_per_second;
    double mean_psnr;
};

Measurement measure(std::span<const Texture> textures, const Level& level) {
    double pixels = 0;
    double seconds = 0;
    double psnr_sum = 0;
    for (const Texture& texture : textures) {
        const auto& [width, height, rgba] = texture;
        Buffer blocks(bc7_size(width, height));
        double best = HUGE_VAL;
        for (int round = 0; round < level.rounds; ++round) {
            const std::clock_t start = std::clock();
            encode_bc7({rgba, width, height, std::size_t{4} * width}, level.quality, blocks);
            best = std::min(best, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
        }
        pixels += static_cast<double>(width) * height;
        seconds += best;
        psnr_sum += psnr(texture, blocks);
    }
    return {pixels / seconds / 1e6, psnr_sum / static_cast<double>(textures.size())};
}

/// Whether the encoder runs on less than the CPU offers.
bool misses_simd() {
    const std::string_view used = bc7_instruction_set();
    const std::int64_t offered = hwy::SupportedTargets();
    if ((offered & HWY_AVX2) != 0) return !used.starts_with("AVX");
    return (offered & ~(HWY_EMU128 | HWY_SCALAR)) != 0 && used == "EMU128";
}

int run() {
    const std::string folder = corpus_path("encoder-bench");
    const std::vector<Texture> textures = read_folder(folder);
    if (textures.empty()) {
        std::printf("skipped: no textures in %s (see GALLEY_CORPUS in CMake)\n", folder.c_str());
        return 0;
    }

    bool failed = misses_simd();
    std::printf("BC7 on one thread with %s%s, %zu textures\n",
                std::string(bc7_instruction_set()).c_str(),
                failed ? " (LESS THAN THE CPU HAS)" : "", textures.size());
    std::printf("%-10s %10s %10s %7s\n", "quality", "Mpixel/s", "PSNR (dB)", "floor");
    for (const Level& level : levels) {
        const auto [speed, mean_psnr] = measure(textures, level);
        const bool missed = mean_psnr < level.floor;
        std::printf("%-10s %10.1f %10.2f %7.2f%s\n", level.name, speed, mean_psnr, level.floor,
                    missed ? "  MISSED" : "");
        std::fflush(stdout);
        failed = failed || missed;
    }
    return failed ? 1 : 0;
}

} // namespace
} // namespace galley

int main() {
    return galley::run();
}
