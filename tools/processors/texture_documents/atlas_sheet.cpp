#include "processors/texture_documents/atlas_sheet.h"

#include "processors/texture/normals.h"
#include "processors/texture_documents/cell_shape.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <numeric>

namespace galley {
namespace {

/// The longest side that a sheet may have, and the key that says so.
struct SideLimit {
    std::uint32_t side;
    std::string_view key;
};

SideLimit lowest_limit(const AtlasOptions& options, const TextureSettings& settings,
                       std::uint32_t side_limit) {
    const std::uint32_t by_settings = settings.max_size == 0 ? UINT32_MAX : settings.max_size;
    const SideLimit limits[] = {{options.max_size, "max_size"},
                                {by_settings, "texture.max_size"},
                                {side_limit, "limits.image_side"}};
    return std::ranges::min(limits, {}, &SideLimit::side);
}

Error too_much(const AtlasDocument& document, const AtlasSprites& sprites,
               std::span<const Extent> cells, std::uint32_t side, std::string_view key) {
    std::uint64_t area = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const auto [width, height] = cells[i];
        area += cells[i].area();
        if (std::max(width, height) <= side) continue;
        return {ErrorCode::limit,
                concat(sprites.files[i].path, " takes ", width, 'x', height,
                       " pixels with its margins, and ", key, " allows ", side, 'x', side),
                sprites.files[i].position};
    }
    return {ErrorCode::limit,
            concat(counted(sprites.entries.size(), "sprite"), " do not fit into ", side, 'x', side,
                   ", which ", key, " allows\nwith their margins they take ",
                   area * 100 / std::max<std::uint64_t>(std::uint64_t{side} * side, 1),
                   "% of that area\nraise ", key, ", or share them between two atlases"),
            document.position};
}

/// As for one image that holds all the pictures, and is large enough to be compressed.
SourceFacts facts_of_sprites(const AtlasSprites& sprites, TextureRole role, JobSystem& jobs) {
    SourceFacts facts = {.width = 256, .height = 256, .depth = sprites.depth};
    for (const Image& picture : sprites.pictures) {
        add_contents(facts, picture, jobs);
        if (role == TextureRole::normal)
            facts.inward_normals |= survey_blue(picture, jobs) == NormalBlue::any_way;
    }
    return facts;
}

/// The mips of the sheet. Each cell goes through all that a texture of its own would.
std::vector<Image> draw_mips(std::span<const Image> pictures, const CellShape& cell,
                             const RectangleLayout& packing, const TexturePlan& plan,
                             TextureSettings settings, JobSystem& jobs) {
    const TextureShape& shape = plan.shape;
    std::vector<Image> mips;
    mips.reserve(shape.mip_count);
    for (std::uint32_t mip = 0; mip < shape.mip_count; ++mip)
        mips.push_back(blank_image({shape.mip_width(mip), shape.mip_height(mip)}, plan.depth));

    settings.format = static_cast<TextureFormat>(static_cast<int>(shape.format) + 1);
    settings.mips = shape.mip_count > 1;
    if (plan.channels < 4) settings.alpha = TextureAlpha::straight;
    jobs.parallel_for(pictures.size(), 1, [&](std::size_t i, std::size_t) {
        std::vector<Image> image;
        image.push_back(cell.draw(pictures[i]));
        const TextureMips own = *make_mips(std::move(image), settings, jobs); // one image will do
        const auto [x, y] = packing.corners[i];
        for (std::uint32_t mip = 0; mip < shape.mip_count; ++mip) {
            const Image& part = own.slices[0][mip];
            copy_part(part, {{}, {part.width(), part.height()}}, mips[mip], {x >> mip, y >> mip});
        }
    });
    return mips;
}

} // namespace

Result<AtlasSheet> make_sheet(const AtlasDocument& document, const AtlasSprites& sprites,
                              TextureSettings settings, std::uint32_t side_limit, JobSystem& jobs) {
    const AtlasOptions& options = document.options;
    const SideLimit limit = lowest_limit(options, settings, side_limit);
    settings.max_size = 0;
    settings.wrap = settings.cube = false;

    // Blocks and mips shape the cells, so they are asked for before the size is known.
    SourceFacts facts = facts_of_sprites(sprites, settings.role, jobs);
    const TextureShape foreseen = plan_texture(settings, facts).shape;
    const std::uint32_t mip_count = std::min(foreseen.mip_count, options.mip_count);
    const CellShape cell(options, mip_count, block_of(foreseen.format).width);

    std::vector<Extent> cells;
    cells.reserve(sprites.pictures.size());
    for (const Image& picture : sprites.pictures)
        cells.push_back(cell.size_for({picture.width(), picture.height()}));
    const SheetLimits limits = {limit.side,
                                std::lcm(cell.unit(), is_compressed(foreseen.format) ? 4U : 1U),
                                options.power_of_two};
    const std::optional<RectangleLayout> packing = pack_rectangles(cells, limits);
    if (!packing) return too_much(document, sprites, cells, limits.longest_side(), limit.key);

    facts.width = packing->sheet.width;
    facts.height = packing->sheet.height;
    TexturePlan plan = plan_texture(settings, facts);
    plan.shape.mip_count = std::min(plan.shape.mip_count, mip_count);
    AtlasSheet sheet = {{plan, {}, losses_of(plan, settings, facts)}, packing->corners};
    sheet.texture.slices.push_back(
        draw_mips(sprites.pictures, cell, *packing, plan, settings, jobs));
    for (Corner& corner : sheet.corners)
        corner = {corner.x + cell.margin(), corner.y + cell.margin()};
    return sheet;
}

} // namespace galley
