#include "processors/texture/texture_mips.h"

#include <galley/core/text.h>

#include "processors/texture/alpha.h"
#include "processors/texture/normals.h"
#include "processors/texture/panorama.h"

namespace galley {
namespace {

std::string size_of(const Image& image) {
    return concat(image.width(), 'x', image.height());
}

Result<void> check_layout(std::span<const Image> images, bool cube) {
    const auto refuse = [](std::string why) { return Error{ErrorCode::invalid, std::move(why)}; };
    if (images.empty()) return refuse("a texture needs an image");
    const Image& first = images.front();
    for (std::size_t at = 1; at < images.size(); ++at) {
        if (size_of(images[at]) == size_of(first)) continue;
        return refuse(concat("image ", at + 1, " is ", size_of(images[at]), ", and the first is ",
                             size_of(first), "; the layers and faces of a texture have one size"));
    }
    const bool panoramas = cube && first.width() == 2 * first.height();
    if (cube && !panoramas && (first.width() != first.height() || images.size() % 6 != 0)) {
        return refuse(concat("a cube map needs a panorama twice as wide as it is high, or six "
                             "square faces; this is ",
                             counted(images.size(), "image"), " of ", size_of(first)));
    }
    if (const std::size_t count = images.size() * (panoramas ? 6 : 1);
        count > TextureShape::max_slices) {
        return Error{ErrorCode::limit,
                     concat("the texture has ", count, " layers and faces, and GPUs take ",
                            TextureShape::max_slices)};
    }
    return {};
}

SourceFacts facts_of(std::span<const Image> images, JobSystem& jobs) {
    SourceFacts facts = {images[0].width(), images[0].height(),
                         static_cast<std::uint32_t>(images.size())};
    for (const Image& image : images) add_contents(facts, image, jobs);
    return facts;
}

/// The mips of one slice.
std::vector<Image> chain_of(Image image, const TexturePlan& plan, JobSystem& jobs) {
    const TextureShape& shape = plan.shape;
    image = convert(std::move(image), plan.depth, plan.transfer, jobs);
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
        if (!shape.premultiplied) continue;
        if (shape.format == PixelFormat::bc1) cut_out(mips[mip], plan.cutoff, jobs);
        premultiply(mips[mip], shape.srgb, jobs);
    }
    return mips;
}

/// Gives normals all three channels and the wanted convention. The result is whether any of
/// `images` has normals that face inward.
bool settle_normals(std::span<Image> images, bool flip, JobSystem& jobs) {
    bool inward = false;
    for (Image& image : images) {
        const NormalBlue blue = survey_blue(image, jobs);
        inward |= blue == NormalBlue::any_way;
        if (blue == NormalBlue::absent) rebuild_blue(image, jobs);
        if (flip) flip_green(image, jobs);
    }
    return inward;
}

} // namespace

void add_contents(SourceFacts& facts, const Image& image, JobSystem& jobs) {
    facts.depth = std::max(facts.depth, image.depth());
    const ImageSurvey found = survey(image, jobs);
    facts.contents.colorful |= found.colorful;
    facts.contents.translucent |= found.translucent;
    facts.contents.has_holes |= found.has_holes;
    facts.contents.visible |= found.visible;
    widen_range(facts.range, image, jobs);
}

Result<TextureMips> make_mips(std::vector<Image> images, const TextureSettings& settings,
                              JobSystem& jobs) {
    GALLEY_TRY(check_layout(images, settings.cube));
    SourceFacts facts = facts_of(images, jobs);
    if (settings.role == TextureRole::normal)
        facts.inward_normals = settle_normals(images, settings.flip_green, jobs);

    const TexturePlan plan = plan_texture(settings, facts);
    TextureMips texture = {plan, {}, losses_of(plan, settings, facts)};
    for (Image& image : images) {
        if (!plan.panorama) {
            texture.slices.push_back(chain_of(std::move(image), plan, jobs));
            continue;
        }
        const Image panorama = convert(std::move(image), Depth::f32, plan.transfer, jobs);
        for (std::uint32_t face = 0; face < plan.shape.faces; ++face) {
            Image pixels = cube_face_of(panorama, face, plan.filtering.by_alpha, jobs);
            texture.slices.push_back(chain_of(std::move(pixels), plan, jobs));
        }
    }
    return texture;
}

} // namespace galley
