#include "processors/texture/texture_cook.h"

#include <galley/core/text.h>

#include "processors/texture/alpha.h"
#include "processors/texture/images/image_file.h"
#include "processors/texture/texture_encoding.h"
#include "processors/texture/texture_plan.h"

namespace galley {
namespace {

/// The images of `plan.shape`'s mips, ready to be encoded.
std::vector<Image> make_mips(Image image, const TexturePlan& plan, JobSystem& jobs) {
    const TextureShape& shape = plan.shape;
    const double coverage = plan.cutoff != 0 ? coverage_of(image, plan.cutoff, jobs) : 0;
    const bool scaled = image.width() != shape.width || image.height() != shape.height;
    if (scaled) image = resize(image, shape.width, shape.height, plan.filtering, jobs);

    // Bleeding takes its colours from the smaller mips, whether or not they are kept.
    const std::uint32_t count =
        plan.bleed ? full_mip_count(shape.width, shape.height) : shape.mip_count;
    std::vector<Image> mips;
    mips.reserve(count);
    mips.push_back(std::move(image));
    for (std::uint32_t mip = 1; mip < count; ++mip) {
        mips.push_back(
            resize(mips.back(), shape.mip_width(mip), shape.mip_height(mip), plan.filtering, jobs));
    }
    if (plan.bleed) bleed_colors(mips, jobs);
    mips.erase(mips.begin() + shape.mip_count, mips.end());

    for (std::uint32_t mip = 0; mip < shape.mip_count; ++mip) {
        const bool filtered = scaled || mip > 0;
        if (plan.cutoff != 0 && filtered) restore_coverage(mips[mip], plan.cutoff, coverage, jobs);
        if (shape.premultiplied) premultiply(mips[mip], shape.srgb, jobs);
    }
    return mips;
}

/// A role may have been guessed, so what it throws away does not go in silence.
std::vector<Diagnostic> losses(const TextureSettings& settings, const ImageHeader& header,
                               const ImageSurvey& contents) {
    if (settings.format != TextureFormat::automatic) return {};
    const auto warning = [&](std::string_view loss, std::string_view help) {
        return std::vector<Diagnostic>{
            {.severity = Severity::warning,
             .message = concat("the role \"", name_of(settings.role), "\" keeps only ", loss),
             .help = std::string(help)}};
    };
    const bool one_channel =
        settings.role == TextureRole::mask || settings.role == TextureRole::height;
    if (one_channel && (contents.colorful || contents.translucent)) {
        return warning(concat("red, and this image has ", contents.colorful ? "colour" : "alpha"),
                       "set texture.role to \"data\" or \"color\" to keep every channel, or set "
                       "texture.format if red is enough");
    }
    if (settings.role == TextureRole::lut && header.depth == Depth::u16) {
        return warning("8 bits a channel, and this image has 16",
                       "set texture.format to \"rgba8\" if that is enough");
    }
    return {};
}

} // namespace

Result<StepOutput> cook_texture(Bytes file, const TextureSettings& settings,
                                std::uint32_t side_limit, JobSystem& jobs) {
    GALLEY_LET(DecodedImage decoded, decode_image(file, {side_limit, depth_needed(settings)}));
    Image& image = decoded.image;
    const ImageSurvey contents = survey(image, jobs);
    const TexturePlan plan = plan_texture(settings, image, contents);
    const std::vector<Image> mips = make_mips(std::move(image), plan, jobs);
    return StepOutput{encode_texture(mips, plan.shape, plan.quality, jobs),
                      losses(settings, *read_image_header(file), contents)};
}

} // namespace galley
