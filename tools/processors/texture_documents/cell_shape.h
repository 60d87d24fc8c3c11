// Each picture lies in a cell of its own. The sides of cells are multiples of a unit that is whole
// blocks in the last mip, so no texel and no block of any mip spans two cells.
//
//   | padding | extrusion | picture | extrusion, and what rounding leaves | padding |

#pragma once

#include "processors/texture_documents/atlas_document.h"
#include "processors/texture_documents/sprite_pixels.h"

namespace galley {

/// The room that pictures get around them.
class CellShape {
public:
    /// For a texture with `mip_count` mips, in blocks of `block_side` by `block_side` texels.
    CellShape(const AtlasOptions& options, std::uint32_t mip_count, std::uint32_t block_side);

    /// What the sides of cells are multiples of.
    [[nodiscard]] std::uint32_t unit() const { return unit_; }

    /// The size of the cell for a picture of `size`.
    [[nodiscard]] Extent size_for(Extent size) const;

    /// Where a picture starts in its cell, across and down.
    [[nodiscard]] std::uint32_t margin() const { return before_; }

    /// The cell of `picture`, with its edges extruded.
    [[nodiscard]] Image draw(const Image& picture) const;

private:
    bool extrudes_;
    std::uint32_t padding_;
    std::uint32_t unit_;
    std::uint32_t before_;
    std::uint32_t after_;
};

} // namespace galley
