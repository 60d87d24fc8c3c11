#include "processors/font/glyph_atlas.h"

#include "processors/texture_documents/rectangle_packer.h"

#include <galley/core/text.h>
#include <galley/formats/texture.h>
#include <galley/jobs/job_system.h>

#include <algorithm>

namespace galley {
namespace {

Result<RectangleLayout> pack(std::span<const Extent> rectangles, const FontSettings& settings,
                             std::uint32_t image_side) {
    // Rows of whole words upload as they lie, under OpenGL's default alignment too.
    const SheetLimits limits = {.max_side = std::min(settings.max_size, image_side),
                                .side_multiple = 4};
    if (rectangles.empty()) return RectangleLayout{{4, 4}, {}};
    if (std::optional<RectangleLayout> packing = pack_rectangles(rectangles, limits))
        return *std::move(packing);
    const std::string_view key =
        image_side < settings.max_size ? "limits.image_side" : "font.max_size";
    return Error{ErrorCode::limit,
                 concat(counted(rectangles.size(), "glyph"), " at ", settings.size,
                        " texels an em need an atlas with sides of more than ", limits.max_side,
                        " (", key, "); raise that, lower font.size or narrow font.ranges")};
}

Glyph glyph_at(const FieldBox& box, Corner corner, std::uint32_t texels_per_em) {
    return {.left = static_cast<float>(box.left) / static_cast<float>(texels_per_em),
            .top = static_cast<float>(box.top) / static_cast<float>(texels_per_em),
            .x = static_cast<std::uint16_t>(corner.x),
            .y = static_cast<std::uint16_t>(corner.y),
            .width = static_cast<std::uint16_t>(box.width),
            .height = static_cast<std::uint16_t>(box.height)};
}

} // namespace

Result<GlyphAtlas> make_glyph_atlas(std::span<const GlyphOutline> outlines,
                                    const FontSettings& settings, std::uint32_t image_side,
                                    JobSystem& jobs) {
    std::vector<FieldBox> boxes;
    std::vector<Extent> rectangles;
    for (const GlyphOutline& outline : outlines) {
        const FieldBox& box = boxes.emplace_back(box_around(outline, settings.spread));
        if (box.width != 0) rectangles.push_back({box.width, box.height});
    }
    GALLEY_LET(const RectangleLayout packing, pack(rectangles, settings, image_side));

    GlyphAtlas atlas = {packing.sheet.width, packing.sheet.height};
    auto corner = packing.corners.begin();
    for (const FieldBox& box : boxes)
        atlas.glyphs.push_back(box.width == 0 ? Glyph() : glyph_at(box, *corner++, settings.size));

    TextureWriter texture(
        {.width = atlas.width, .height = atlas.height, .format = PixelFormat::r8});
    const std::span<std::uint8_t> sheet = texture.mip(0);
    jobs.parallel_for(outlines.size(), 8, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const Glyph& glyph = atlas.glyphs[i];
            const Buffer field = distance_field(outlines[i], boxes[i], settings.spread);
            for (std::size_t row = 0; row < glyph.height; ++row) {
                std::copy_n(&field[row * glyph.width], glyph.width,
                            &sheet[(glyph.y + row) * atlas.width + glyph.x]);
            }
        }
    });
    atlas.texture = std::move(texture).finish();
    return atlas;
}

} // namespace galley
