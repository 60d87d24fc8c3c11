#include "blocks/formats.h"

#include "processors/texture/blocks/bc1.h"
#include "processors/texture/blocks/bc4.h"
#include "processors/texture/blocks/bc6h.h"
#include "processors/texture/blocks/bc7.h"

#include <cmath>

namespace galley::bench {
namespace {

using Blocks = std::span<std::uint8_t>;

template <void (*Encode)(const PixelRows&, EncodeQuality, Blocks)>
void encode_ldr(const Picture& picture, EncodeQuality quality, Blocks blocks) {
    Encode({picture.pixels, picture.width, picture.height, std::size_t{4} * picture.width}, quality,
           blocks);
}

/// Over the first `Channels`, but without alpha where the picture is opaque.
template <void (*Decode)(Bytes, std::uint32_t, std::uint32_t, Blocks), std::size_t Channels>
double psnr_ldr(const Picture& picture, Bytes blocks) {
    const std::size_t channels = Channels == 4 && picture.is_opaque ? 3 : Channels;
    Buffer decoded(picture.pixels.size());
    Decode(blocks, picture.width, picture.height, decoded);
    double error = 0;
    for (std::size_t i = 0; i < decoded.size(); ++i) {
        const int miss = i % 4 < channels ? decoded[i] - picture.pixels[i] : 0;
        error += miss * miss;
    }
    const auto samples = static_cast<double>(channels * picture.pixel_count());
    return 10 * std::log10(255.0 * 255.0 * samples / std::max(error, 1.0));
}

std::span<const Half> halves_of(const Picture& picture) {
    return {reinterpret_cast<const Half*>(picture.pixels.data()), 4 * picture.pixel_count()};
}

void encode_hdr(const Picture& picture, EncodeQuality quality, Blocks blocks) {
    encode_bc6h({halves_of(picture), picture.width, picture.height, std::size_t{4} * picture.width},
                quality, blocks);
}

/// Over the bits of the red, green and blue halves, with the largest as the peak.
double psnr_hdr(const Picture& picture, Bytes blocks) {
    const std::span<const Half> source = halves_of(picture);
    std::vector<Half> decoded(source.size());
    decode_bc6h(blocks, picture.width, picture.height, decoded);
    double error = 0;
    for (std::size_t i = 0; i < decoded.size(); ++i) {
        const double miss = i % 4 < 3 ? decoded[i] - source[i] : 0;
        error += miss * miss;
    }
    const auto samples = static_cast<double>(3 * picture.pixel_count());
    return 10 * std::log10(samples * half_max * half_max / std::max(error, 1.0));
}

bool is_hdr(const Picture& picture) {
    return picture.is_hdr;
}

bool is_ldr(const Picture& picture) {
    return !picture.is_hdr;
}

bool is_opaque(const Picture& picture) {
    return is_ldr(picture) && picture.is_opaque;
}

bool has_alpha(const Picture& picture) {
    return is_ldr(picture) && !picture.is_opaque;
}

bool is_normal_map(const Picture& picture) {
    return is_ldr(picture) && picture.name.find("normal") != std::string::npos;
}

/// `fast` is ahead of the peers in speed and PSNR. The PSNR of the others holds without a peer.
std::vector<Floor> bc1_to_bc5_floors(double default_psnr, double best_psnr) {
    return {{"fast", "ispc_texcomp default", 1},
            {"fast", "stb_dxt normal", 1},
            {"default", "", 0, default_psnr},
            {"best", "", 0, best_psnr}};
}

} // namespace

std::vector<Format> block_formats() {
    return {
        {"bc1", 8, is_opaque, encode_ldr<encode_bc1>, psnr_ldr<decode_bc1, 3>,
         bc1_to_bc5_floors(38.95, 39.15)},
        {"bc3", 16, has_alpha, encode_ldr<encode_bc3>, psnr_ldr<decode_bc3, 4>,
         bc1_to_bc5_floors(33.2, 33.35)},
        {"bc4", 8, is_ldr, encode_ldr<encode_bc4>, psnr_ldr<decode_bc4, 1>,
         bc1_to_bc5_floors(45.05, 45.55)},
        {"bc5", 16, is_normal_map, encode_ldr<encode_bc5>, psnr_ldr<decode_bc5, 2>,
         bc1_to_bc5_floors(44.9, 45.4)},
        {"bc6h",
         16,
         is_hdr,
         encode_hdr,
         psnr_hdr,
         {{"fast", "ispc_texcomp veryfast", 1, 60.7},
          {"default", "ispc_texcomp fast", 3, 61.3},
          {"best", "ispc_texcomp slow", 5, 61.5}}},
        {"bc7",
         16,
         is_ldr,
         encode_ldr<encode_bc7>,
         psnr_ldr<decode_bc7, 4>,
         {{"fast", "bc7f default", 1.5, 41.1},
          {"default", "bc7e veryfast", 4, 42.4},
          {"best", "bc7e veryslow", 3, 43.4}}},
    };
}

} // namespace galley::bench
