// A single image that channel masks or an older code can describe does without the DX10 extension,
// which many viewers read for a few formats only.

#include "processors/texture/dds.h"

#include <galley/core/byte_stream.h>

#include "processors/texture/images/dds_header.h"
#include "processors/texture/images/texture_layout.h"

namespace galley {
namespace {

using dds::Extension;
using dds::Header;
using Pixels = dds::PixelDescription;

constexpr std::uint32_t required_fields = 0x1007; // caps, height, width, pixel format
constexpr std::uint32_t pitch_field = 0x8;
constexpr std::uint32_t mip_count_field = 0x20000;
constexpr std::uint32_t linear_size_field = 0x80000;

constexpr std::uint32_t texture_cap = 0x1000;
constexpr std::uint32_t mip_chain_caps = 0x400008;
constexpr std::uint32_t complex_cap = 0x8;

Pixels describe_pixels(const TextureShape& shape) {
    constexpr Pixels extended = {.flags = Pixels::with_code, .code = Extension::code};
    // What BC1 cuts out is black in any case.
    const bool states_alpha = shape.premultiplied && shape.format != PixelFormat::bc1;
    if (shape.layers > 1 || states_alpha) return extended;
    // These codes say nothing of sRGB. Tools take their colour for it, as they do a PNG file's.
    if (shape.format == PixelFormat::bc1)
        return {.flags = Pixels::with_code, .code = {'D', 'X', 'T', '1'}};
    if (shape.format == PixelFormat::bc3)
        return {.flags = Pixels::with_code, .code = {'D', 'X', 'T', '5'}};
    if (shape.format == PixelFormat::r8) {
        return {.flags = Pixels::luminance, .bits = 8, .masks = {0xFF}};
    }
    if (shape.format == PixelFormat::rg8) {
        return {.flags = Pixels::rgb, .bits = 16, .masks = {0xFF, 0xFF00}};
    }
    if (shape.format == PixelFormat::rgba8 && !shape.srgb) {
        return {.flags = Pixels::rgb | Pixels::with_alpha,
                .bits = 32,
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
        .fields =
            required_fields | mip_count_field | (compressed ? linear_size_field : pitch_field),
        .height = shape.height,
        .width = shape.width,
        .pitch_or_size =
            static_cast<std::uint32_t>(compressed ? shape.slice_size(0) : shape.row_size(0)),
        .mip_count = shape.mip_count,
        .pixels = describe_pixels(shape),
        .caps = texture_cap | (shape.mip_count > 1 ? mip_chain_caps : 0) | (cube ? complex_cap : 0),
        .kind = cube ? Header::cube | Header::all_faces : 0};

    Buffer file;
    ByteWriter out(file);
    out.raw(bytes_of(dds_magic));
    out.value(header);
    if (header.pixels.code == Extension::code) {
        out.value(Extension{.dxgi_format = dxgi_number(shape.format, shape.srgb),
                            .flags = cube ? Extension::cube : 0,
                            .array_size = shape.layers,
                            .alpha_mode = shape.premultiplied ? Extension::premultiplied_alpha
                                                              : Extension::straight_alpha});
    }
    for (std::uint32_t slice = 0; slice < shape.slice_count(); ++slice) {
        for (std::uint32_t mip = 0; mip < shape.mip_count; ++mip)
            out.raw(texture.slice(mip, slice));
    }
    return file;
}

} // namespace galley
