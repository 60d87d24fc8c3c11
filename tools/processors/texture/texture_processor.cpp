#include "processors/texture/texture_processor.h"

#include <galley/core/byte_stream.h>
#include <galley/formats/texture.h>

#include "processors/texture/images/image_file.h"
#include "processors/texture/texture_cook.h"
#include "processors/texture/texture_output.h"

namespace galley {

extern const std::string_view texture_code_hash;

namespace {

constexpr std::string_view section_name = "texture";

Result<void> process(Context& context) {
    GALLEY_LET(StepOutput output,
               cook_texture(context.source(), context.settings<TextureSettings>(section_name),
                            context.limits().image_side, context.jobs(), context));
    return emit_texture(context, std::move(output));
}

/// Field by field, since the struct's padding may not enter a key.
Buffer write_step_options(const TextureSettings& settings, std::uint32_t side_limit) {
    // Stops compiling when the settings gain a field, which must then be written and read here.
    const auto& [role, format, quality, mips, max_size, alpha, alpha_cutoff, compression, wrap,
                 flip_green, cube, encode] = settings;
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
    out.value(compression);
    for (const bool flag : {wrap, flip_green, cube, encode}) out.value(flag);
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
                                      .alpha_cutoff = in.value<float>(),
                                      .compression = in.value<TextureCompression>(),
                                      .wrap = in.value<bool>(),
                                      .flip_green = in.value<bool>(),
                                      .cube = in.value<bool>(),
                                      .encode = in.value<bool>()};
    NoTools tools;
    return cook_texture(inputs[0], settings, side_limit, jobs, tools);
}

bool may_choose_astc(const TextureSettings& settings) {
    const std::optional<PixelFormat> format = pixel_format(settings.format);
    return format ? is_astc(*format) : settings.compression == TextureCompression::astc;
}

std::uint64_t estimate_memory(Bytes head, std::uint64_t size, const DataNode& settings) {
    return estimate_texture_memory(head, size,
                                   *from_node<TextureSettings>(*settings.find(section_name)));
}

} // namespace

Handler texture_handler() {
    return {.name = "texture",
            .version = 2,
            .code_hash = texture_code_hash,
            .libraries = image_libraries(),
            .extensions = image_extensions(),
            .settings = {{section_name, &type_of<TextureSettings>(), texture_defaults_for}},
            .types = {texture_type(), raw_type()},
            .process = process,
            .estimate_memory = estimate_memory,
            .guess_role = [](std::string_view name) { return name_of(guess_role(name).role); }};
}

Result<StepOutput> cook_embedded_image(Context& context, Bytes encoded,
                                       const TextureSettings& settings) {
    const std::uint32_t side_limit = context.limits().image_side;
    // A step can run no program, but the runs of astcenc, where the time goes, are cached by
    // themselves.
    if (may_choose_astc(settings))
        return cook_texture(encoded, settings, side_limit, context.jobs(), context);
    const Buffer options = write_step_options(settings, side_limit);
    const Bytes inputs[] = {encoded, options};
    return context.memoize({"texture", run_step}, inputs);
}

} // namespace galley
