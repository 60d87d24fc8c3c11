#include "processors/texture/texture_plan.h"

#include <cmath>

namespace galley {
namespace {

/// Smaller images are mostly palettes and swatches, where every pixel counts and no byte does.
constexpr std::uint64_t fewest_pixels_to_compress = 16 * 16;

/// From this length on, a side that moves to a multiple of 4 changes by less than 1%.
constexpr std::uint32_t shortest_side_to_round = 256;

bool wants_exact_pixels(TextureRole role) {
    return role == TextureRole::sprite || role == TextureRole::lut;
}

bool is_color(TextureRole role) {
    return role == TextureRole::automatic || role == TextureRole::color ||
           role == TextureRole::sprite;
}

/// The shorter side moves to a multiple of 4 where nobody can tell. Otherwise most limits would
/// turn a compressed texture into a larger, uncompressed one.
std::uint32_t limited_side(std::uint32_t side, std::uint32_t longest, std::uint32_t limit) {
    if (limit == 0 || longest <= limit) return side;
    const auto scaled =
        static_cast<std::uint32_t>((std::uint64_t{side} * limit + longest / 2) / longest);
    if (limit % 4 != 0 || scaled < shortest_side_to_round) return std::max(scaled, 1U);
    return std::min((scaled + 2) / 4, side / 4) * 4;
}

PixelFormat format_for(const TextureSettings& settings, const TextureShape& size, Depth depth) {
    switch (settings.format) {
    case TextureFormat::bc7: return PixelFormat::bc7;
    case TextureFormat::r8: return PixelFormat::r8;
    case TextureFormat::rg8: return PixelFormat::rg8;
    case TextureFormat::rgba8: return PixelFormat::rgba8;
    case TextureFormat::r16: return PixelFormat::r16;
    case TextureFormat::automatic: break;
    }
    if (depth == Depth::u16) return PixelFormat::r16;
    if (settings.role == TextureRole::mask || settings.role == TextureRole::height) {
        return PixelFormat::r8;
    }
    // Direct3D takes no compressed texture whose largest mip has partial blocks.
    const bool suits_blocks = size.width % 4 == 0 && size.height % 4 == 0 &&
                              std::uint64_t{size.width} * size.height >= fewest_pixels_to_compress;
    return suits_blocks && !wants_exact_pixels(settings.role) ? PixelFormat::bc7
                                                              : PixelFormat::rgba8;
}

bool has_alpha(PixelFormat format) {
    return format == PixelFormat::rgba8 || format == PixelFormat::bc7;
}

TextureShape shape_for(const TextureSettings& settings, const Image& image) {
    const std::uint32_t longest = std::max(image.width(), image.height());
    TextureShape shape = {limited_side(image.width(), longest, settings.max_size),
                          limited_side(image.height(), longest, settings.max_size)};
    if (settings.mips.value_or(!wants_exact_pixels(settings.role))) {
        shape.mip_count = full_mip_count(shape.width, shape.height);
    }
    shape.format = format_for(settings, shape, image.depth());
    shape.srgb = is_color(settings.role) && has_srgb(shape.format);
    shape.premultiplied = settings.alpha == TextureAlpha::premultiply && has_alpha(shape.format);
    return shape;
}

} // namespace

Depth depth_needed(const TextureSettings& settings) {
    const bool lossless =
        settings.format == TextureFormat::automatic && settings.role == TextureRole::height;
    return lossless || settings.format == TextureFormat::r16 ? Depth::u16 : Depth::u8;
}

TexturePlan plan_texture(const TextureSettings& settings, const Image& image,
                         const ImageSurvey& contents) {
    TexturePlan plan = {.shape = shape_for(settings, image), .quality = settings.quality};
    if (plan.shape.srgb) plan.filtering.space = Filtering::Space::srgb;
    if (settings.role == TextureRole::normal && image.depth() == Depth::u8) {
        plan.filtering.space = Filtering::Space::normals;
    }

    // Where alpha is zero throughout, it cannot mean transparency, and the colour is all there is.
    if (!has_alpha(plan.shape.format) || !contents.translucent || !contents.visible) return plan;
    plan.filtering.by_alpha = plan.shape.srgb || plan.shape.premultiplied;
    plan.bleed = plan.shape.srgb && settings.role != TextureRole::sprite && contents.has_holes &&
                 !plan.shape.premultiplied;
    if (settings.alpha == TextureAlpha::cutout) {
        // Less a hair, so that 0.2 means 51 although its float is a little more.
        plan.cutoff = static_cast<std::uint8_t>(std::ceil(settings.alpha_cutoff * 255.0 - 1e-4));
    }
    return plan;
}

} // namespace galley
