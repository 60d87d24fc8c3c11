#include "processors/texture/texture_encoding.h"

#include <galley/jobs/job_system.h>

#include "processors/texture/astc.h"
#include "processors/texture/blocks/bc1.h"
#include "processors/texture/blocks/bc4.h"
#include "processors/texture/blocks/bc6h.h"
#include "processors/texture/blocks/bc7.h"

namespace galley {
namespace {

/// Some rows of one slice of one mip: the work of one job.
struct Strip {
    const Image* image;
    std::uint32_t first_row;
    std::uint32_t row_count;
    std::span<std::uint8_t> out;
};

/// Copies the first `Kept` bytes of each pixel of `Size`.
template <std::size_t Kept, std::size_t Size>
void keep_first(Bytes pixels, std::uint8_t* out) {
    for (std::size_t at = 0; at < pixels.size(); at += Size, out += Kept) {
        std::memcpy(out, &pixels[at], Kept);
    }
}

/// The reverse of `keep_first`.
void fill_rest(Bytes texels, std::size_t kept, Image& image) {
    const auto channel = static_cast<std::size_t>(image.depth());
    std::uint8_t* pixel = image.row(0);
    std::memset(pixel, 0, image.bytes().size());
    for (std::size_t at = 0; at < texels.size(); at += kept, pixel += 4 * channel) {
        std::memset(pixel + 3 * channel, 0xFF, channel);
        std::memcpy(pixel, &texels[at], kept);
    }
}

std::vector<Half> halves_of(Bytes floats) {
    std::vector<Half> halves(floats.size() / sizeof(float));
    to_halves(floats, halves);
    return halves;
}

/// Sets the last quarter of each texel to `full`.
template <class Channel>
void make_opaque(std::span<std::uint8_t> texels, Channel full) {
    for (std::size_t at = 3 * sizeof full; at < texels.size(); at += 4 * sizeof full)
        store(&texels[at], full);
}

void encode(const Strip& strip, PixelFormat format, const TexturePlan& plan) {
    const Image& image = *strip.image;
    const Bytes pixels(image.row(strip.first_row), image.row(strip.first_row + strip.row_count));
    const PixelRows rows = {pixels, image.width(), strip.row_count, image.row_size()};
    std::uint8_t* out = strip.out.data();
    switch (format) {
        using enum PixelFormat;
    case r8: keep_first<1, 4>(pixels, out); break;
    case rg8: keep_first<2, 4>(pixels, out); break;
    case rgba8:
        std::memcpy(out, pixels.data(), pixels.size());
        if (plan.channels == 3) make_opaque(strip.out, std::uint8_t{255});
        break;
    case r16: keep_first<2, 8>(pixels, out); break;
    case rgba16f:
        std::memcpy(out, halves_of(pixels).data(), strip.out.size());
        if (plan.channels == 3) make_opaque(strip.out, to_half(1));
        break;
    case bc1:
        (plan.channels == 4 ? encode_bc1_cutout : encode_bc1)(rows, plan.quality, strip.out);
        break;
    case bc3: encode_bc3(rows, plan.quality, strip.out); break;
    case bc4: encode_bc4(rows, plan.quality, strip.out); break;
    case bc5: encode_bc5(rows, plan.quality, strip.out); break;
    case bc6h:
        encode_bc6h({halves_of(pixels), rows.width, rows.height, std::size_t{4} * rows.width},
                    plan.quality, strip.out);
        break;
    case bc7: encode_bc7(rows, plan.quality, strip.out); break;
    case astc4x4:
    case astc6x6:
    case astc8x8: assert(false && "ASTC is encoded in sheets");
    }
}

/// The strips of all mips make one loop, so that no core waits while the small ones are done.
void encode_in_strips(const TextureMips& texture, TextureWriter& writer, JobSystem& jobs) {
    const TextureShape shape = texture.plan.stored_shape();
    const std::uint32_t block_height = block_of(shape.format).height;
    std::vector<Strip> strips;
    std::size_t pixel_count = 0;
    for (std::uint32_t mip = 0; mip < shape.mip_count; ++mip) {
        std::span<std::uint8_t> rest = writer.mip(mip);
        for (const std::vector<Image>& slice : texture.slices) {
            const Image& image = slice[mip];
            for (std::uint32_t y = 0; y < image.height(); y += image.strip_rows()) {
                const std::uint32_t rows = std::min(image.strip_rows(), image.height() - y);
                const std::size_t size =
                    (rows + block_height - 1) / block_height * shape.row_size(mip);
                strips.push_back({&image, y, rows, rest.first(size)});
                rest = rest.subspan(size);
            }
            pixel_count += std::size_t{image.width()} * image.height();
        }
    }

    constexpr std::size_t fewest_pixels_to_share = 4096; // waking a worker takes longer than these
    const std::size_t grain = pixel_count < fewest_pixels_to_share ? strips.size() : 1;
    jobs.parallel_for(strips.size(), grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t at = begin; at < end; ++at) encode(strips[at], shape.format, texture.plan);
    });
}

void decode_halves(Bytes texels, PixelFormat format, Image& image) {
    const std::span<float> floats = image.channels<float>();
    std::vector<Half> halves(floats.size());
    if (format == PixelFormat::bc6h) {
        decode_bc6h(texels, image.width(), image.height(), halves);
    } else {
        std::memcpy(halves.data(), texels.data(), texels.size());
    }
    std::ranges::transform(halves, floats.begin(), from_half);
}

} // namespace

Result<Buffer> encode_texture(const TextureMips& texture, JobSystem& jobs, ToolRunner& tools) {
    const TextureShape shape = texture.plan.stored_shape();
    TextureWriter writer(shape);
    if (is_astc(shape.format)) {
        GALLEY_TRY(encode_astc(texture, writer, jobs, tools));
    } else {
        encode_in_strips(texture, writer, jobs);
    }
    return std::move(writer).finish();
}

Result<Image> decode_slice(Bytes texels, const TextureShape& shape, std::uint32_t mip,
                           ToolRunner& tools) {
    const std::uint32_t width = shape.mip_width(mip);
    const std::uint32_t height = shape.mip_height(mip);
    Image image(width, height, depth_of(shape.format));
    const std::span out(image.row(0), image.bytes().size());
    switch (shape.format) {
        using enum PixelFormat;
    case r8:
    case rg8:
    case rgba8:
    case r16: fill_rest(texels, block_of(shape.format).bytes, image); break;
    case rgba16f:
    case bc6h: decode_halves(texels, shape.format, image); break;
    case bc1: decode_bc1(texels, width, height, out); break;
    case bc3: decode_bc3(texels, width, height, out); break;
    case bc4: decode_bc4(texels, width, height, out); break;
    case bc5: decode_bc5(texels, width, height, out); break;
    case bc7: decode_bc7(texels, width, height, out); break;
    case astc4x4:
    case astc6x6:
    case astc8x8: return decode_astc(texels, shape, mip, tools);
    }
    return image;
}

} // namespace galley
