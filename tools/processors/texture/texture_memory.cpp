#include "processors/texture/texture_memory.h"

#include "processors/texture/panorama.h"
#include "processors/texture/texture_plan.h"

#include <limits>

namespace galley {
namespace {

/// astcenc's tables and a sheet, for a few runs at once.
constexpr std::uint64_t astc_encoders = 64 << 20;

std::uint64_t bytes_of_pixels(std::uint64_t count, Depth depth) {
    return count * 4 * static_cast<std::uint64_t>(depth);
}

/// The plan for the contents that need most: alpha with holes, and floats that no integer holds.
TexturePlan costliest_plan(const ImageHeader& header, const TextureSettings& settings) {
    SourceFacts facts = {header.width, header.height, header.pictures, header.depth};
    facts.contents = {.colorful = true, .translucent = true, .has_holes = true, .visible = true};
    if (header.depth == Depth::f32) facts.range.most = std::numeric_limits<float>::max();
    return plan_texture(settings, facts);
}

/// The higher of two peaks: while decoding, and afterwards.
std::uint64_t working_memory(const ImageHeader& header, std::uint64_t file_size,
                             const TextureSettings& settings) {
    const std::uint64_t pixels = header.pixel_count() * header.pictures;
    const std::uint64_t scratch = pixels * header.scratch_per_pixel;
    const std::uint64_t decoding = file_size + bytes_of_pixels(pixels, header.depth) + scratch;
    const std::uint64_t rows = 512 * (std::uint64_t{header.width} + header.height);
    return rows + std::max(decoding, estimate_images_memory(header, settings));
}

} // namespace

std::uint64_t estimate_images_memory(const ImageHeader& header, const TextureSettings& settings) {
    const TexturePlan plan = costliest_plan(header, settings);
    const TextureShape shape = plan.stored_shape();
    const std::uint64_t slices = plan.panorama ? 6 * header.pictures : header.pictures;
    std::uint64_t chain = 0;
    std::uint64_t payload = 0;
    for (std::uint32_t mip = 0; mip < full_mip_count(shape.width, shape.height); ++mip) {
        const std::uint64_t pixels = std::uint64_t{shape.mip_width(mip)} * shape.mip_height(mip);
        if (mip < shape.mip_count || plan.bleed) chain += bytes_of_pixels(pixels, plan.depth);
        if (mip < shape.mip_count) payload += slices * shape.slice_size(mip);
    }

    // Images turn into chains one at a time. Unless the first mip is the image itself, the one at
    // hand exists in two forms for a while, and in three if it is scaled in steps.
    const std::uint64_t image = bytes_of_pixels(header.pixel_count(), header.depth);
    const std::uint64_t converted = bytes_of_pixels(header.pixel_count(), plan.depth);
    const std::uint64_t chains = slices * chain;
    std::uint64_t making = std::max(image * header.pictures, chains);
    if (plan.panorama) {
        const std::uint64_t side = cube_side_for(header.width);
        making += bytes_of_pixels(header.pixel_count() + 2 * side * side, Depth::f32);
    } else if (shape.width != header.width || shape.height != header.height) {
        making += plan.depth == header.depth ? converted : 2 * converted;
    } else if (plan.depth != header.depth) {
        making += std::min(image, converted);
    }

    // A decoder may have rounded 16 bits in place, and then the first mip keeps the larger block.
    const std::uint64_t slack = header.depth == Depth::u16 ? converted * header.pictures : 0;
    const std::uint64_t encoding = chains + payload + (plan.depth == Depth::u8 ? slack : 0);
    return std::max(making, encoding + (is_astc(shape.format) ? astc_encoders : 0));
}

std::uint64_t estimate_texture_memory(Bytes head, std::uint64_t size,
                                      const TextureSettings& settings) {
    constexpr std::uint64_t libraries_and_stacks = 256 << 10;
    const std::uint64_t base = size + libraries_and_stacks;
    const Result<ImageHeader> header = read_image_header(head);
    if (header) {
        const bool refused = header->outgrows(size) ||
                             header->pictures > TextureShape::max_slices ||
                             std::max(header->width, header->height) > TextureShape::max_side;
        return refused ? base : base + working_memory(*header, size, settings);
    }
    if (header.error().code != ErrorCode::not_found || head.size() >= size) return base;

    // A JPEG file's metadata has pushed the size out of sight, or a TIFF file ends with it. Few of
    // the first hold more than ten pixels a byte, and few of the second more than one.
    const std::uint64_t pixels = head[0] == 0xFF ? 10 * size : size;
    const auto rows =
        static_cast<std::uint32_t>(std::clamp<std::uint64_t>(pixels / 4096, 4096, 1 << 20));
    return base +
           working_memory({.width = 4096, .height = rows, .scratch_per_pixel = 8}, size, settings);
}

} // namespace galley
