#include "processors/texture/texture_plan.h"

#include <galley/core/text.h>

#include "processors/texture/blocks/half.h"
#include "processors/texture/panorama.h"

#include <cmath>

namespace galley {
namespace {

using Role = TextureRole;

/// Smaller images are mostly palettes and swatches, where every pixel counts and no byte does.
constexpr std::uint64_t fewest_pixels_to_compress = std::uint64_t{16} * 16;

/// From this length on, a side that moves to a multiple of 4 changes by less than 1%.
constexpr std::uint32_t shortest_side_to_round = 256;

constexpr float largest_half = from_half(half_max);

bool wants_exact_pixels(Role role) {
    return role == Role::sprite || role == Role::lut;
}

bool has_one_channel(Role role) {
    return role == Role::mask || role == Role::height;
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

/// The format that keeps what the role needs of `source`, before any compression.
PixelFormat plain_format(Role role, const SourceFacts& source) {
    using enum PixelFormat;
    const bool floats = source.depth == Depth::f32;
    switch (role) {
    case Role::automatic:
    case Role::color:
    case Role::sprite: return floats ? rgba16f : rgba8;
    case Role::hdr: return rgba16f;
    case Role::normal: return rgba8;
    case Role::data: return source.range.within(0, 1) ? rgba8 : rgba16f;
    case Role::mask: return r8;
    case Role::lut: return source.depth == Depth::u8 ? rgba8 : rgba16f;
    case Role::height: break;
    }
    if (!floats) return source.depth == Depth::u8 ? r8 : r16;
    return source.range.halves || !source.range.within(0, 1) ? rgba16f : r16;
}

/// The blocks that can stand in for `plain`, or `plain` itself.
PixelFormat block_format(PixelFormat plain, const TextureSettings& settings, bool translucent) {
    using enum PixelFormat;
    const Role role = settings.role;
    const TextureCompression family = settings.compression;
    if (family == TextureCompression::none || wants_exact_pixels(role) || role == Role::height)
        return plain;
    if (plain == rgba16f) {
        // BC6H has neither alpha nor a sign, and many GPUs with ASTC lack its HDR profile.
        return family == TextureCompression::bc && is_light(role) && !translucent ? bc6h : plain;
    }
    if (family == TextureCompression::astc) {
        // Channels that vary apart from each other need the bits of the smallest block.
        return role == Role::normal || role == Role::data ? astc4x4 : astc6x6;
    }
    if (role == Role::mask) return bc4;
    return role == Role::normal && !translucent ? bc5 : bc7;
}

PixelFormat format_for(const TextureSettings& settings, const TextureShape& size,
                       const SourceFacts& source) {
    if (const std::optional<PixelFormat> format = pixel_format(settings.format)) return *format;
    const PixelFormat plain = plain_format(settings.role, source);
    // Direct3D takes no compressed texture whose largest mip has partial blocks.
    const bool suits_blocks = size.width % 4 == 0 && size.height % 4 == 0 &&
                              std::uint64_t{size.width} * size.height >= fewest_pixels_to_compress;
    return suits_blocks ? block_format(plain, settings, source.contents.translucent) : plain;
}

TextureShape shape_for(const TextureSettings& settings, const SourceFacts& source, bool panorama) {
    const std::uint32_t width = panorama ? cube_side_for(source.width) : source.width;
    const std::uint32_t height = panorama ? width : source.height;
    const std::uint32_t longest = std::max(width, height);
    TextureShape shape = {limited_side(width, longest, settings.max_size),
                          limited_side(height, longest, settings.max_size)};
    if (settings.mips.value_or(!wants_exact_pixels(settings.role))) {
        shape.mip_count = full_mip_count(shape.width, shape.height);
    }
    shape.faces = settings.cube ? 6 : 1;
    shape.layers = panorama ? source.count : source.count / shape.faces;
    shape.format = format_for(settings, shape, source);
    shape.srgb = is_light(settings.role) && has_srgb(shape.format);
    return shape;
}

void plan_alpha(TexturePlan& plan, const TextureSettings& settings, const ImageSurvey& contents) {
    // BC1 has alpha for cutouts alone, and what it cuts out is black.
    const bool one_bit =
        plan.shape.format == PixelFormat::bc1 && settings.alpha == TextureAlpha::cutout;
    if (one_bit) plan.channels = 4;
    if (plan.channels < 4) return;
    plan.shape.premultiplied = one_bit || settings.alpha == TextureAlpha::premultiply;

    // Where alpha is zero throughout, it cannot mean transparency, and the colour is all there is.
    if (!contents.translucent || !contents.visible) return;
    const bool light = plan.transfer == Transfer::srgb;
    plan.filtering.by_alpha = light || plan.shape.premultiplied;
    plan.bleed =
        light && settings.role != Role::sprite && contents.has_holes && !plan.shape.premultiplied;
    if (settings.alpha == TextureAlpha::cutout) {
        // Less a hair, so that 0.2 means 51 although its float is a little more.
        plan.cutoff = static_cast<std::uint8_t>(std::ceil(settings.alpha_cutoff * 255.0 - 1e-4));
    }
}

} // namespace

TextureShape TexturePlan::stored_shape() const {
    using enum PixelFormat;
    if (encode || !is_compressed(shape.format)) return shape;
    constexpr PixelFormat by_channels[] = {r8, rg8, rgba8, rgba8};
    TextureShape plain = shape;
    plain.format = is_float(shape.format) ? rgba16f : by_channels[channels - 1];
    return plain;
}

bool is_light(TextureRole role) {
    return role == Role::automatic || role == Role::color || role == Role::sprite ||
           role == Role::hdr;
}

Depth depth_of(PixelFormat format) {
    if (is_float(format)) return Depth::f32;
    return format == PixelFormat::r16 ? Depth::u16 : Depth::u8;
}

DecodeOptions decode_options(const TextureSettings& settings, std::uint32_t side_limit) {
    const PixelFormat deepest =
        pixel_format(settings.format).value_or(plain_format(settings.role, {.depth = Depth::u16}));
    return {.side_limit = side_limit,
            .deepest = depth_of(deepest) == Depth::u8 ? Depth::u8 : Depth::u16,
            .keep_premultiplied = !is_light(settings.role)};
}

TexturePlan plan_texture(const TextureSettings& settings, const SourceFacts& source) {
    TexturePlan plan = {.quality = settings.quality,
                        .panorama = settings.cube && source.width != source.height,
                        .encode = settings.encode};
    plan.shape = shape_for(settings, source, plan.panorama);
    const PixelFormat format = plan.shape.format;
    const bool by_role = settings.format == TextureFormat::automatic;
    plan.channels = by_role && has_one_channel(settings.role) ? 1 : channel_count(format);
    plan.depth = depth_of(format);
    if (plan.shape.srgb || (is_light(settings.role) && is_float(format)))
        plan.transfer = Transfer::srgb;

    if (plan.shape.srgb) plan.filtering.space = Filtering::Space::srgb;
    if (settings.role == Role::normal && plan.depth != Depth::u16)
        plan.filtering.space = Filtering::Space::normals;
    plan.filtering.wrap = settings.wrap && !settings.cube; // a face's neighbour is another face
    plan_alpha(plan, settings, source.contents);
    return plan;
}

std::vector<Diagnostic> losses_of(const TexturePlan& plan, const TextureSettings& settings,
                                  const SourceFacts& source) {
    if (settings.format != TextureFormat::automatic) return {};
    const Role role = settings.role;
    const PixelFormat format = plan.shape.format;
    std::vector<Diagnostic> warnings;
    const auto warn = [&](std::string_view kept, std::string_view remedy) {
        warnings.push_back(
            {.severity = Severity::warning,
             .message = concat("the role \"", name_of(role), "\" keeps only ", kept),
             .help = concat(remedy, remedy.empty() ? "" : ", or ", "set texture.format to \"",
                            name_of(format), "\" if that is enough")});
    };

    if (has_one_channel(role) && (source.contents.colorful || source.contents.translucent)) {
        warn(concat("red, and this image has ", source.contents.colorful ? "colour" : "alpha"),
             R"(set texture.role to "data" or "color" to keep every channel)");
    }
    if (format == PixelFormat::bc5 && source.inward_normals) {
        warn("x and y, and many of these normals face inward",
             R"(set texture.format to "bc7" for normals in object space)");
    }
    const float most = is_float(format) ? largest_half : 1;
    const float least = format == PixelFormat::rgba16f ? -most : 0;
    if (!source.range.within(least, most)) {
        warn(concat("values from ", least, " to ", most, ", and this image has ",
                    source.range.least < least ? source.range.least : source.range.most),
             source.range.within(-largest_half, largest_half) ? R"(set texture.format to "rgba16f")"
                                                              : "scale the image's values down");
    }
    const bool lossless = wants_exact_pixels(role) || role == Role::height;
    const bool rounded = source.depth == Depth::f32
                             ? !source.range.halves
                             : source.depth == Depth::u16 && is_float(format);
    if (lossless && rounded)
        warn(concat(is_float(format) ? 11 : 16, " bits of precision, and this image has more"), "");
    return warnings;
}

} // namespace galley
