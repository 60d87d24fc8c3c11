#include <galley/formats/texture.h>

#include "formats/texture_formats.h"

#include <algorithm>

namespace galley {

AssetType texture_type() {
    static const Digest signature = sha256(bytes_of("KTX 2.0"));
    return {"T2D", 1, signature};
}

std::string_view name_of(PixelFormat format) {
    return facts_of(format).name;
}

TexelBlock block_of(PixelFormat format) {
    return facts_of(format).block;
}

std::uint32_t channel_count(PixelFormat format) {
    return facts_of(format).channel_count;
}

bool is_compressed(PixelFormat format) {
    return block_of(format).width > 1;
}

bool is_float(PixelFormat format) {
    return (facts_of(format).samples[0] & dfd::float_qualifier) != 0;
}

bool is_astc(PixelFormat format) {
    return facts_of(format).color_model == dfd::astc;
}

bool has_srgb(PixelFormat format) {
    return facts_of(format).vulkan_srgb != 0;
}

std::uint32_t full_mip_count(std::uint32_t width, std::uint32_t height) {
    return static_cast<std::uint32_t>(std::bit_width(std::max(width, height)));
}

std::uint32_t TextureShape::mip_width(std::uint32_t mip) const {
    return std::max(width >> mip, 1U);
}

std::uint32_t TextureShape::mip_height(std::uint32_t mip) const {
    return std::max(height >> mip, 1U);
}

std::uint64_t TextureShape::row_size(std::uint32_t mip) const {
    const TexelBlock block = block_of(format);
    return std::uint64_t{(mip_width(mip) + block.width - 1) / block.width} * block.bytes;
}

std::uint64_t TextureShape::slice_size(std::uint32_t mip) const {
    const TexelBlock block = block_of(format);
    return row_size(mip) * ((mip_height(mip) + block.height - 1) / block.height);
}

std::uint64_t TextureShape::mip_size(std::uint32_t mip) const {
    return slice_size(mip) * slice_count();
}

std::uint32_t TextureShape::vulkan_format() const {
    return srgb ? facts_of(format).vulkan_srgb : facts_of(format).vulkan_linear;
}

} // namespace galley
