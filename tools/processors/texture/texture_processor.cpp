#include "processors/texture/texture_processor.h"

#include <galley/core/byte_stream.h>
#include <galley/formats/texture.h>

#include "processors/texture/images/image_file.h"
#include "processors/texture/texture_cook.h"

namespace galley {

extern const std::string_view texture_code_hash;

namespace {

constexpr std::string_view section_name = "texture";

Result<void> process(Context& context) {
    GALLEY_LET(StepOutput output,
               cook_texture(context.source(), context.settings<TextureSettings>(section_name),
                            context.limits().image_side, context.jobs()));
    for (Diagnostic& diagnostic : output.diagnostics) context.report(std::move(diagnostic));
    context.emit("", texture_type().code, std::move(output.bytes));
    return {};
}

/// Field by field, since the struct's padding may not enter a key.
Buffer write_step_options(const TextureSettings& settings, std::uint32_t side_limit) {
    // Stops compiling when the settings gain a field, which must then be written and read here.
    const auto& [role, format, quality, mips, max_size, alpha, alpha_cutoff] = settings;
    Buffer bytes;
    ByteWriter out(bytes);
    out.value(side_limit);
    out.value(role);
    out.value(format);
    out.value(quality);
    out.value(mips.has_value());
    if (mips) out.value(*mips);
    out.value(max_size);
    out.value(alpha);
    out.value(alpha_cutoff);
    return bytes;
}

Result<StepOutput> run_step(std::span<const Bytes> inputs, JobSystem& jobs) {
    ByteReader in(inputs[1]);
    const auto side_limit = in.value<std::uint32_t>();
    const TextureSettings settings = {.role = in.value<TextureRole>(),
                                      .format = in.value<TextureFormat>(),
                                      .quality = in.value<EncodeQuality>(),
                                      .mips = in.value<bool>() ? std::optional(in.value<bool>())
                                                               : std::nullopt,
                                      .max_size = in.value<std::uint32_t>(),
                                      .alpha = in.value<TextureAlpha>(),
                                      .alpha_cutoff = in.value<float>()};
    return cook_texture(inputs[0], settings, side_limit, jobs);
}

/// The highest of three peaks: while decoding, while scaling, and when all mips and the payload
/// exist.
std::uint64_t working_memory(const ImageHeader& header, std::uint64_t file_size) {
    const TextureShape shape = {header.width, header.height,
                                full_mip_count(header.width, header.height), PixelFormat::rgba8};
    std::uint64_t chain = 0; // as rgba8, which is the largest payload too
    for (std::uint32_t mip = 0; mip < shape.mip_count; ++mip) chain += shape.mip_size(mip);
    const auto depth = static_cast<std::uint64_t>(header.depth);

    const std::uint64_t rows = 512 * (std::uint64_t{header.width} + header.height); // of scratch
    const std::uint64_t decoding =
        file_size + header.pixel_count() * (4 * depth + header.scratch_per_pixel);
    // 16 bits last only as far as r16, which is half of rgba8.
    const std::uint64_t encoding = depth == 1 ? 2 * chain : 2 * chain + chain / 2;
    // A max_size just under the image's size makes a second one nearly as large.
    const std::uint64_t scaling = 2 * header.pixel_count() * 4 * depth;
    return rows + std::max({decoding, encoding, scaling});
}

} // namespace

Handler texture_handler() {
    return {.name = "texture",
            .code_hash = texture_code_hash,
            .libraries = image_libraries(),
            .extensions = image_extensions(),
            .settings = {{section_name, &type_of<TextureSettings>()}},
            .types = {texture_type()},
            .process = process,
            .estimate_memory = [](Bytes head, std::uint64_t size,
                                  const DataNode&) { return estimate_texture_memory(head, size); },
            .guess_role = [](std::string_view name) { return name_of(guess_role(name).role); }};
}

Result<StepOutput> cook_embedded_image(Context& context, Bytes encoded,
                                       const TextureSettings& settings) {
    const Buffer options = write_step_options(settings, context.limits().image_side);
    const Bytes inputs[] = {encoded, options};
    return context.memoize({"texture", run_step}, inputs);
}

std::uint64_t estimate_texture_memory(Bytes head, std::uint64_t size) {
    constexpr std::uint64_t libraries_and_stacks = 256 << 10;
    const std::uint64_t base = size + libraries_and_stacks;
    const Result<ImageHeader> header = read_image_header(head);
    if (header) {
        const bool refused = header->outgrows(size) ||
                             std::max(header->width, header->height) > TextureShape::max_side;
        return refused ? base : base + working_memory(*header, size);
    }
    if (header.error().code != ErrorCode::not_found || head.size() >= size) return base;

    // Metadata has pushed a JPEG file's size out of sight. Few hold more than ten pixels a byte.
    const auto rows =
        static_cast<std::uint32_t>(std::clamp<std::uint64_t>(size / 400, 4096, 1 << 20));
    return base + working_memory({.width = 4096, .height = rows, .scratch_per_pixel = 8}, size);
}

} // namespace galley
