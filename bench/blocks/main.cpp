// The block encoders' speed and PSNR on one thread, beside stb_dxt and the peers in
// $GALLEY_PEERS (peers.h).
//
//   blocks_bench [--images FOLDER] [NAME...]     only encoders whose names start so: bc1, "bc7
//   galley"
//
// Speed is all pixels over the sum of each image's best CPU time. All encoders take turns at one
// image before the next, so a machine that slows down treats them alike. PSNR is the mean of the
// images'.

#include "blocks/peers.h"
#include "figures.h"
#include "processors/texture/blocks/bc7.h"
#include "support/corpus.h"

#include <galley/core/text.h>

#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>

namespace galley::bench {
namespace {

/// An encoder goes over an image again until it has had this many turns, or this long.
constexpr int most_turns = 9;
constexpr double seconds_for_a_megapixel = 0.4;

struct Entrant {
    Encoder encoder;
    double seconds = 0;
    double psnr = 0;
};

double time_one_turn(const Encoder& encoder, const Picture& picture, Buffer& blocks) {
    if (encoder.prepare) encoder.prepare(picture);
    const std::clock_t start = std::clock();
    encoder.encode(picture, blocks);
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// Adds to each entrant's time and PSNR.
void race(const Format& format, const Picture& picture, std::span<Entrant> entrants) {
    const double patience =
        seconds_for_a_megapixel * static_cast<double>(picture.pixel_count()) / 1e6;
    Buffer blocks(picture.pixel_count() / 16 * format.block_bytes);
    std::vector<double> best(entrants.size(), HUGE_VAL);
    for (int turn = 0; turn < most_turns; ++turn) {
        for (std::size_t i = 0; i < entrants.size(); ++i) {
            if (turn > 0 && turn * best[i] > patience) continue;
            std::ranges::fill(blocks, 0);
            best[i] = std::min(best[i], time_one_turn(entrants[i].encoder, picture, blocks));
            if (turn == 0) entrants[i].psnr += format.psnr(picture, blocks);
        }
    }
    for (std::size_t i = 0; i < entrants.size(); ++i) entrants[i].seconds += best[i];
}

std::vector<Encoder> our_encoders(const Format& format) {
    std::vector<Encoder> encoders;
    for (const auto& [name, quality] :
         {std::pair("fast", EncodeQuality::fast), std::pair("default", EncodeQuality::normal),
          std::pair("best", EncodeQuality::best)}) {
        encoders.push_back({concat(format.name, " galley ", name),
                            [&format, quality](const Picture& picture, auto blocks) {
                                format.encode(picture, quality, blocks);
                            }});
    }
    return encoders;
}

/// Prints how the floor went, as far as its encoders ran.
bool meets(const Format& format, const Floor& floor, std::span<const Entrant> entrants) {
    const auto named = [&](const std::string& name) {
        const auto found =
            std::ranges::find(entrants, name, [](auto& e) { return e.encoder.name; });
        return found == entrants.end() ? nullptr : &*found;
    };
    const Entrant* ours = named(concat(format.name, " galley ", floor.quality));
    const Entrant* peer = named(concat(format.name, ' ', floor.peer));
    if (ours == nullptr || (peer == nullptr && floor.psnr == 0)) return true;

    const double least_psnr = floor.psnr != 0 ? floor.psnr : peer->psnr;
    bool is_met = ours->psnr >= least_psnr;
    std::printf("  %s: at least %.2f dB", ours->encoder.name.c_str(), least_psnr);
    if (peer != nullptr) {
        const double speed = peer->seconds / ours->seconds;
        is_met &= speed >= floor.speed;
        record(concat(ours->encoder.name, ", against ", floor.peer), speed, "x", FigureKind::ratio,
               Better::higher);
        std::printf("; %.2fx the speed of %s, at least %.1fx", speed,
                    std::string(floor.peer).c_str(), floor.speed);
    }
    std::printf("%s\n", is_met ? "" : "  MISSED");
    return is_met;
}

struct Options {
    std::string images = corpus_path("encoder-bench");
    bool has_floors = true; ///< they hold for those images alone
    std::vector<std::string_view> names;

    [[nodiscard]] bool selects(std::string_view name) const {
        const auto starts_so = [&](std::string_view start) { return name.starts_with(start); };
        return names.empty() || std::ranges::any_of(names, starts_so);
    }
};

bool compare(const Format& format, std::span<const Picture> pictures,
             std::span<const Encoder> peers, const Options& options) {
    std::vector<Encoder> encoders = our_encoders(format);
    encoders.insert(encoders.end(), peers.begin(), peers.end());
    std::vector<Entrant> entrants;
    for (const Encoder& encoder : encoders) {
        if (encoder.name.starts_with(concat(format.name, ' ')) && options.selects(encoder.name))
            entrants.push_back({encoder});
    }
    double count = 0;
    double pixels = 0;
    for (const Picture& picture : pictures) {
        if (!format.takes(picture)) continue;
        race(format, picture, entrants);
        count += 1;
        pixels += static_cast<double>(picture.pixel_count());
    }
    if (count == 0) return true;

    for (Entrant& entrant : entrants) {
        entrant.psnr /= count;
        std::printf("%-30s %6.0f %9.2f %7.2f\n", entrant.encoder.name.c_str(), count,
                    pixels / entrant.seconds / 1e6, entrant.psnr);
        const std::string& name = entrant.encoder.name;
        record_seconds(name + ", a million pixels", entrant.seconds / pixels * 1e6);
        record(name + ", PSNR", entrant.psnr, "dB", FigureKind::counter, Better::higher);
    }
    bool all_met = true;
    for (const Floor& floor : format.floors)
        all_met &= !options.has_floors || meets(format, floor, entrants);
    std::fflush(stdout);
    return all_met;
}

/// Whether the encoders run on less than the CPU offers.
bool misses_simd() {
    const std::string_view used = bc7_instruction_set();
    const std::int64_t offered = hwy::SupportedTargets();
    if ((offered & HWY_AVX2) != 0) return !used.starts_with("AVX");
    return (offered & ~(HWY_EMU128 | HWY_SCALAR)) != 0 && used == "EMU128";
}

int run(const Options& options) {
    const std::vector<Picture> pictures = read_pictures(options.images);
    if (pictures.empty()) {
        std::printf("skipped: there are no images in %s\n", options.images.c_str());
        return 0;
    }
    const char* folder = std::getenv("GALLEY_PEERS");
    std::vector<Encoder> peers = load_peers(folder != nullptr ? folder : "");
    if (peers.empty())
        std::printf("no peers in GALLEY_PEERS, so theirs are not among the floors\n");
    const std::vector<Encoder> packaged = stb_encoders();
    if (packaged.empty()) std::printf("stb_dxt (libstb-dev) was not found at build time\n");
    peers.insert(peers.end(), packaged.begin(), packaged.end());

    bool passed = !misses_simd();
    std::printf("one thread, with %s%s\n", std::string(bc7_instruction_set()).c_str(),
                passed ? "" : " (LESS THAN THE CPU HAS)");
    std::printf("%-30s %6s %9s %7s\n", "", "images", "Mpixel/s", "PSNR");
    for (const Format& format : block_formats())
        passed &= compare(format, pictures, peers, options);
    return passed ? 0 : 1;
}

} // namespace
} // namespace galley::bench

int main(int argc, char** argv) {
    galley::bench::Options options;
    for (int i = 1; i < argc; ++i) {
        if (std::string_view(argv[i]) == "--images" && i + 1 < argc) {
            options.images = argv[++i];
            options.has_floors = false;
        } else {
            options.names.emplace_back(argv[i]);
        }
    }
    return galley::bench::run(options);
}
