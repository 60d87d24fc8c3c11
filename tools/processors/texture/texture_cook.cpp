#include "processors/texture/texture_cook.h"

#include <galley/core/text.h>

#include "processors/texture/astc.h"
#include "processors/texture/pass_through.h"
#include "processors/texture/texture_encoding.h"

namespace galley {
namespace {

/// The layers and faces of a file.
struct Slices {
    std::vector<Image> images;
    std::vector<Diagnostic> warnings;

    void add(DecodedImage decoded) {
        images.push_back(std::move(decoded.image));
        for (Diagnostic& warning : decoded.warnings) {
            if (std::ranges::count(warnings, warning) == 0) warnings.push_back(std::move(warning));
        }
    }
};

Result<TextureMips> mips_of(Slices slices, const TextureSettings& settings, JobSystem& jobs) {
    GALLEY_LET(TextureMips texture, make_mips(std::move(slices.images), settings, jobs));
    texture.warnings.insert(texture.warnings.begin(), slices.warnings.begin(),
                            slices.warnings.end());
    return texture;
}

Result<DecodedImage> decode_stored(const TextureFile& file, std::uint32_t slice,
                                   const DecodeOptions& options, ToolRunner& tools) {
    if (!file.can_pass_through() || !is_astc(file.shape().format))
        return file.decode(slice, options);
    GALLEY_LET(Image image, decode_astc(file.slice(0, slice), file.shape(), 0, tools));
    return file.finish(std::move(image), options);
}

Result<TextureMips> mips_of_stored(const TextureFile& file, TextureSettings settings,
                                   std::uint32_t side_limit, JobSystem& jobs, ToolRunner& tools) {
    Slices slices = {{}, file.warnings()};
    for (std::uint32_t slice = 0; slice < file.shape().slice_count(); ++slice) {
        GALLEY_LET(DecodedImage decoded,
                   decode_stored(file, slice, decode_options(settings, side_limit), tools));
        slices.add(std::move(decoded));
    }
    settings.cube |= file.shape().faces == 6;
    return mips_of(std::move(slices), settings, jobs);
}

StepOutput passed(Buffer payload, const TextureFile& file, const TextureSettings& settings) {
    StepOutput output = {std::move(payload), file.warnings()};
    const PixelFormat format = file.shape().format;
    if (is_astc(format) && settings.format == TextureFormat::automatic &&
        settings.compression != TextureCompression::astc) {
        output.diagnostics.push_back(
            {.severity = Severity::warning,
             .message = "the file's ASTC blocks pass through, and few desktop GPUs can sample them",
             .help = concat(R"(set texture.format to "bc7" to convert them, or to ")",
                            name_of(format), "\" to keep them")});
    }
    return output;
}

Result<StepOutput> encoded(Result<TextureMips> mips, JobSystem& jobs, ToolRunner& tools) {
    if (!mips) return std::move(mips).error();
    GALLEY_LET(Buffer payload, encode_texture(*mips, jobs, tools));
    return StepOutput{std::move(payload), std::move(mips->warnings)};
}

} // namespace

Result<StepOutput> cook_texture(Bytes file, const TextureSettings& settings,
                                std::uint32_t side_limit, JobSystem& jobs, ToolRunner& tools) {
    if (!TextureFile::recognizes(file)) {
        GALLEY_LET(DecodedImage decoded, decode_image(file, decode_options(settings, side_limit)));
        Slices slices;
        slices.add(std::move(decoded));
        return encoded(mips_of(std::move(slices), settings, jobs), jobs, tools);
    }

    GALLEY_LET(const TextureFile stored, TextureFile::open(file, side_limit));
    if (std::optional<Buffer> payload = pass_through(stored, settings))
        return passed(*std::move(payload), stored, settings);
    return encoded(mips_of_stored(stored, settings, side_limit, jobs, tools), jobs, tools);
}

Result<StepOutput> cook_images(std::vector<Image> images, const TextureSettings& settings,
                               JobSystem& jobs, ToolRunner& tools) {
    return encoded(make_mips(std::move(images), settings, jobs), jobs, tools);
}

} // namespace galley
