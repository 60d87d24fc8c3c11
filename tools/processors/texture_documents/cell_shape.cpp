#include "processors/texture_documents/cell_shape.h"

namespace galley {

CellShape::CellShape(const AtlasOptions& options, std::uint32_t mip_count, std::uint32_t block_side)
    : extrudes_(options.extrude != 0), padding_(options.padding),
      unit_(block_side << (mip_count - 1)) {
    // A bilinear sample at the picture's edge reaches half a texel beyond it.
    const std::uint32_t reach = (1U << (mip_count - 1)) / 2;
    before_ = std::max(options.extrude + padding_ / 2, reach);
    after_ = std::max(options.extrude + padding_ - padding_ / 2, reach);
}

Extent CellShape::size_for(Extent size) const {
    const auto side = [&](std::uint32_t length) {
        return static_cast<std::uint32_t>(round_up(before_ + length + after_, unit_));
    };
    return {side(size.width), side(size.height)};
}

Image CellShape::draw(const Image& picture) const {
    const Rectangle inner = {{before_, before_}, {picture.width(), picture.height()}};
    const Extent size = size_for(inner.size);
    Image cell = blank_image(size, picture.depth());
    copy_part(picture, {{}, inner.size}, cell, inner.corner);
    if (extrudes_) {
        extrude(cell, inner,
                {{padding_ / 2, padding_ / 2}, {size.width - padding_, size.height - padding_}});
    }
    return cell;
}

} // namespace galley
