#include "processors/texture/texture_export.h"

#include <galley/core/text.h>

#include "processors/texture/blocks/bc7.h"
#include "processors/texture/dds.h"
#include "processors/texture/png_file.h"

namespace galley {
namespace {

/// One channel shows as grey; two show as red and green.
Buffer to_png(const TextureView& texture, std::uint32_t mip) {
    const std::uint32_t width = texture.shape().mip_width(mip);
    const std::uint32_t height = texture.shape().mip_height(mip);
    const std::size_t count = std::size_t{width} * height;
    const Bytes texels = texture.mip(mip);
    const auto png = [&](Bytes samples, PngColor color, Depth depth = Depth::u8) {
        return write_png(samples, width, height, color, depth);
    };
    switch (texture.format()) {
    case PixelFormat::r8: return png(texels, PngColor::grey);
    case PixelFormat::r16: return png(texels, PngColor::grey, Depth::u16);
    case PixelFormat::rgba8: return png(texels, PngColor::rgba);
    case PixelFormat::rg8: {
        Buffer rgb(3 * count);
        for (std::size_t at = 0; at < count; ++at) std::memcpy(&rgb[3 * at], &texels[2 * at], 2);
        return png(rgb, PngColor::rgb);
    }
    case PixelFormat::bc7: {
        Buffer rgba(4 * count);
        decode_bc7(texels, width, height, rgba);
        return png(rgba, PngColor::rgba);
    }
    }
    return {};
}

/// A payload that holds nothing but one mip of `texture`.
Buffer single_mip(const TextureView& texture, std::uint32_t mip) {
    TextureShape shape = texture.shape();
    shape.width = texture.shape().mip_width(mip);
    shape.height = texture.shape().mip_height(mip);
    shape.mip_count = 1;
    TextureWriter writer(shape);
    std::ranges::copy(texture.mip(mip), writer.mip(0).begin());
    return std::move(writer).finish();
}

} // namespace

Result<Buffer> export_texture(Bytes payload, std::string_view extension,
                              std::optional<std::uint32_t> mip) {
    GALLEY_LET(const TextureView texture, TextureView::open(payload));
    if (mip && *mip >= texture.mip_count()) {
        return Error{ErrorCode::not_found,
                     concat("there is no mip ", *mip, ": the texture has ",
                            counted(texture.mip_count(), "mip"), ", counted from 0")};
    }
    if (extension == "png") return to_png(texture, mip.value_or(0));
    if (extension == "ktx2") return mip ? single_mip(texture, *mip) : to_buffer(payload);
    if (extension == "dds") {
        return mip ? export_texture(single_mip(texture, *mip), extension, {}) : write_dds(texture);
    }
    return Error{ErrorCode::unsupported, concat("a texture exports as .png, .ktx2 or .dds",
                                                extension.empty() ? "" : ", not as .", extension)};
}

Result<DataNode> describe_texture(Bytes payload) {
    GALLEY_LET(const TextureView texture, TextureView::open(payload));
    return DataNode::object({{"width", texture.width()},
                             {"height", texture.height()},
                             {"format", name_of(texture.format())},
                             {"mips", texture.mip_count()},
                             {"srgb", texture.srgb()},
                             {"premultiplied", texture.shape().premultiplied}});
}

} // namespace galley
