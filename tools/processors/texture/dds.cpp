// "DDS ", a header of 124 bytes, the DX10 extension where it is needed, then each slice with its
// mips from the largest down. A single image that channel masks or an older code can describe does
// without the extension, which many viewers read for a few formats only.

#include "processors/texture/dds.h"

#include <galley/core/byte_stream.h>

namespace galley {
namespace {

struct PixelDescription {
    std::uint32_t size = 32;
    std::uint32_t flags = 0;
    std::array<char, 4> four_cc = {};
    std::uint32_t bit_count = 0;
    std::array<std::uint32_t, 4> masks = {};
};

struct Header {
    std::uint32_t size = 124;
    std::uint32_t flags = 0;
    std::uint32_t height = 0;
    std::uint32_t width = 0;
    std::uint32_t pitch_or_size = 0;
    std::uint32_t depth = 0;
    std::uint32_t mip_count = 0;
    std::array<std::uint32_t, 11> reserved = {};
    PixelDescription pixels;
    std::array<std::uint32_t, 5> caps = {};
};
static_assert(sizeof(Header) == 124);

struct Extension {
    std::uint32_t dxgi_format = 0;
    std::uint32_t dimension = 3; // a 2D texture
    std::uint32_t flags = 0;
    std::uint32_t array_size = 1;
    std::uint32_t alpha_mode = 0;
};

constexpr std::array<char, 4> extension_code = {'D', 'X', '1', '0'};

constexpr std::uint32_t required_fields = 0x1007; // caps, height, width, pixel format
constexpr std::uint32_t pitch_field = 0x8;
constexpr std::uint32_t mip_count_field = 0x20000;
constexpr std::uint32_t linear_size_field = 0x80000;

constexpr std::uint32_t alpha_pixels = 0x1;
constexpr std::uint32_t four_cc_pixels = 0x4;
constexpr std::uint32_t rgb_pixels = 0x40;
constexpr std::uint32_t luminance_pixels = 0x20000;

constexpr std::uint32_t texture_cap = 0x1000;
constexpr std::uint32_t mip_chain_caps = 0x400008;

constexpr std::uint32_t complex_cap = 0x8;
constexpr std::uint32_t six_faces_caps = 0xFE00;
constexpr std::uint32_t cube_flag = 0x4;

constexpr std::uint32_t straight_alpha = 1;
constexpr std::uint32_t premultiplied_alpha = 2;

std::uint32_t dxgi_format(const TextureShape& shape) {
    switch (shape.format) {
    case PixelFormat::r8: return 61;
    case PixelFormat::rg8: return 49;
    case PixelFormat::rgba8: return shape.srgb ? 29 : 28;
    case PixelFormat::r16: return 56;
    case PixelFormat::rgba16f: return 10;
    case PixelFormat::bc1: return shape.srgb ? 72 : 71;
    case PixelFormat::bc3: return shape.srgb ? 78 : 77;
    case PixelFormat::bc4: return 80;
    case PixelFormat::bc5: return 83;
    case PixelFormat::bc6h: return 95;
    case PixelFormat::bc7: return shape.srgb ? 99 : 98;
    case PixelFormat::astc4x4:
    case PixelFormat::astc6x6:
    case PixelFormat::astc8x8: break;
    }
    return 0;
}

PixelDescription describe_pixels(const TextureShape& shape) {
    constexpr PixelDescription extended = {.flags = four_cc_pixels, .four_cc = extension_code};
    // What BC1 cuts out is black in any case.
    const bool states_alpha = shape.premultiplied && shape.format != PixelFormat::bc1;
    if (shape.layers > 1 || states_alpha) return extended;
    // These codes say nothing of sRGB. Tools take their colour for it, as they do a PNG file's.
    if (shape.format == PixelFormat::bc1)
        return {.flags = four_cc_pixels, .four_cc = {'D', 'X', 'T', '1'}};
    if (shape.format == PixelFormat::bc3)
        return {.flags = four_cc_pixels, .four_cc = {'D', 'X', 'T', '5'}};
    if (shape.format == PixelFormat::r8) {
        return {.flags = luminance_pixels, .bit_count = 8, .masks = {0xFF}};
    }
    if (shape.format == PixelFormat::rg8) {
        return {.flags = rgb_pixels, .bit_count = 16, .masks = {0xFF, 0xFF00}};
    }
    if (shape.format == PixelFormat::rgba8 && !shape.srgb) {
        return {.flags = rgb_pixels | alpha_pixels,
                .bit_count = 32,
                .masks = {0xFF, 0xFF00, 0xFF0000, 0xFF000000}};
    }
    return extended;
}

} // namespace

Result<Buffer> write_dds(const TextureView& texture) {
    const TextureShape& shape = texture.shape();
    if (is_astc(shape.format))
        return Error{ErrorCode::unsupported, "a DDS file cannot hold ASTC; export it as .ktx2"};
    const bool compressed = is_compressed(shape.format);
    const bool cube = shape.faces == 6;
    const Header header = {
        .flags = required_fields | mip_count_field | (compressed ? linear_size_field : pitch_field),
        .height = shape.height,
        .width = shape.width,
        .pitch_or_size =
            static_cast<std::uint32_t>(compressed ? shape.slice_size(0) : shape.row_size(0)),
        .mip_count = shape.mip_count,
        .pixels = describe_pixels(shape),
        .caps = {texture_cap | (shape.mip_count > 1 ? mip_chain_caps : 0) |
                     (cube ? complex_cap : 0),
                 cube ? six_faces_caps : 0}};

    Buffer file;
    ByteWriter out(file);
    out.raw(bytes_of("DDS "));
    out.value(header);
    if (header.pixels.four_cc == extension_code) {
        out.value(
            Extension{.dxgi_format = dxgi_format(shape),
                      .flags = cube ? cube_flag : 0,
                      .array_size = shape.layers,
                      .alpha_mode = shape.premultiplied ? premultiplied_alpha : straight_alpha});
    }
    for (std::uint32_t slice = 0; slice < shape.slice_count(); ++slice) {
        for (std::uint32_t mip = 0; mip < shape.mip_count; ++mip)
            out.raw(texture.slice(mip, slice));
    }
    return file;
}

} // namespace galley
