#pragma once

#include <galley/core/byte_range.h>
#include <galley/formats/texture.h>

namespace galley {

/// What the head of a cooked texture says: its shape, and where its mips lie. It keeps no pointer.
class TextureIndex {
public:
    /// What a catalog must say of an asset for it to be opened as this.
    [[nodiscard]] static AssetType type() { return texture_type(); }

    /// How many bytes `open` needs, given the payload's first 80 or more.
    [[nodiscard]] static std::uint64_t head_size(Bytes start);

    /// Checks as `TextureView::open` does, so `head` may be untrusted.
    [[nodiscard]] static Result<TextureIndex> open(Bytes head, std::uint64_t payload_size);

    /// Its size, format and number of mips.
    [[nodiscard]] const TextureShape& shape() const { return shape_; }

    /// All slices of one mip; 0 is the largest. `mip` must be less than `shape().mip_count`.
    [[nodiscard]] ByteRange mip_range(std::uint32_t mip) const;

    /// That mip and all smaller ones, which lie before it.
    [[nodiscard]] ByteRange tail_range(std::uint32_t mip) const;

private:
    TextureIndex(const TextureShape& shape, std::uint64_t metadata_end)
        : shape_(shape), metadata_end_(metadata_end) {}

    TextureShape shape_;
    std::uint64_t metadata_end_;
};

} // namespace galley
