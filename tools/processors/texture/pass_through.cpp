#include "processors/texture/pass_through.h"

#include "processors/texture/texture_plan.h"

namespace galley {
namespace {

bool format_suits(PixelFormat stored, const TextureSettings& settings) {
    if (const std::optional<PixelFormat> format = pixel_format(settings.format))
        return *format == stored;
    if (settings.role == TextureRole::hdr && !is_float(stored)) return false;
    if (!is_compressed(stored)) return true;
    return settings.compression == TextureCompression::bc ||
           (settings.compression == TextureCompression::astc && is_astc(stored));
}

bool pixels_suit(const TextureShape& stored, const TextureSettings& settings) {
    if (settings.cube && stored.faces == 1) return false;
    if (settings.flip_green && settings.role == TextureRole::normal) return false;
    const bool has_alpha = channel_count(stored.format) == 4 || stored.format == PixelFormat::bc1;
    return !has_alpha || settings.alpha == TextureAlpha::straight ||
           (settings.alpha == TextureAlpha::premultiply && stored.premultiplied);
}

/// The largest mip that is within `max_size` and can be a texture's first.
std::optional<std::uint32_t> first_mip(const TextureShape& stored, std::uint32_t max_size) {
    for (std::uint32_t mip = 0; mip < stored.mip_count; ++mip) {
        const std::uint32_t width = stored.mip_width(mip);
        const std::uint32_t height = stored.mip_height(mip);
        if (max_size != 0 && std::max(width, height) > max_size) continue;
        const bool partial_blocks =
            is_compressed(stored.format) && (width % 4 != 0 || height % 4 != 0);
        return mip > 0 && partial_blocks ? std::nullopt : std::optional(mip);
    }
    return std::nullopt;
}

} // namespace

std::optional<Buffer> pass_through(const TextureFile& file, const TextureSettings& settings) {
    const TextureShape& stored = file.shape();
    if (!file.can_pass_through() || (!is_compressed(stored.format) && stored.mip_count == 1) ||
        !format_suits(stored.format, settings) || !pixels_suit(stored, settings)) {
        return std::nullopt;
    }
    const std::optional<std::uint32_t> first = first_mip(stored, settings.max_size);
    const bool lacks_mips = stored.mip_count < full_mip_count(stored.width, stored.height);
    if (!first || (settings.mips == true && lacks_mips)) return std::nullopt;

    TextureShape shape = stored;
    shape.width = stored.mip_width(*first);
    shape.height = stored.mip_height(*first);
    shape.mip_count = settings.mips.value_or(true) ? stored.mip_count - *first : 1;
    shape.srgb = is_light(settings.role) && has_srgb(shape.format); // few files say so themselves
    TextureWriter writer(shape);
    for (std::uint32_t mip = 0; mip < shape.mip_count; ++mip) {
        for (std::uint32_t slice = 0; slice < shape.slice_count(); ++slice)
            std::ranges::copy(file.slice(*first + mip, slice), writer.slice(mip, slice).begin());
    }
    return std::move(writer).finish();
}

} // namespace galley
