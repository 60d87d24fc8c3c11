#include "processors/texture/texture_encoding.h"

#include <galley/jobs/job_system.h>

namespace galley {
namespace {

/// Some rows of one mip: the work of one job.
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

void widen_red(Bytes pixels, std::uint8_t* out) {
    for (std::size_t at = 0; at < pixels.size(); at += 4, out += 2) out[0] = out[1] = pixels[at];
}

void encode(const Strip& strip, PixelFormat format, EncodeQuality quality) {
    const Image& image = *strip.image;
    const Bytes pixels(image.row(strip.first_row), image.row(strip.first_row + strip.row_count));
    std::uint8_t* out = strip.out.data();
    switch (format) {
    case PixelFormat::r8: keep_first<1, 4>(pixels, out); break;
    case PixelFormat::rg8: keep_first<2, 4>(pixels, out); break;
    case PixelFormat::rgba8: std::memcpy(out, pixels.data(), pixels.size()); break;
    case PixelFormat::r16:
        (image.depth() == Depth::u16 ? keep_first<2, 8> : widen_red)(pixels, out);
        break;
    case PixelFormat::bc7:
        encode_bc7({pixels, image.width(), strip.row_count, image.row_size()}, quality, strip.out);
        break;
    default: break;
    }
}

} // namespace

Buffer encode_texture(std::span<const Image> mips, const TextureShape& shape, EncodeQuality quality,
                      JobSystem& jobs) {
    TextureWriter writer(shape);
    const std::uint32_t block_height = block_of(shape.format).height;

    // The strips of all mips make one loop, so that no core waits while the small ones are done.
    std::vector<Strip> strips;
    std::size_t pixel_count = 0;
    for (std::uint32_t mip = 0; mip < shape.mip_count; ++mip) {
        const Image& image = mips[mip];
        std::span<std::uint8_t> rest = writer.mip(mip);
        for (std::uint32_t y = 0; y < image.height(); y += image.strip_rows()) {
            const std::uint32_t rows = std::min(image.strip_rows(), image.height() - y);
            const std::size_t size = (rows + block_height - 1) / block_height * shape.row_size(mip);
            strips.push_back({&image, y, rows, rest.first(size)});
            rest = rest.subspan(size);
        }
        pixel_count += std::size_t{image.width()} * image.height();
    }

    constexpr std::size_t fewest_pixels_to_share = 4096; // waking a worker takes longer than these
    const std::size_t grain = pixel_count < fewest_pixels_to_share ? strips.size() : 1;
    jobs.parallel_for(strips.size(), grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t at = begin; at < end; ++at) encode(strips[at], shape.format, quality);
    });
    return std::move(writer).finish();
}

} // namespace galley
