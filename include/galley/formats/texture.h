// A `T2D` payload is a KTX 2.0 file without supercompression, so any KTX tool opens it and a game
// uploads each mip from where it lies.
//
//   identifier, header, index     80 bytes
//   level index                   24 bytes a mip, the largest first
//   data format descriptor        says sRGB or linear, and whether alpha is premultiplied
//   key/value data                KTXwriter, without a version: the bytes outlive releases
//   the mips                      the smallest first, each at a multiple of 4 and of its block size
//
// A mip holds one *slice* for each face of each layer, in the order of a GPU's array layers. Rows
// run from the top, without padding. A block-compressed slice holds whole blocks, and keeps its
// logical size: 9x9 is 3x3 blocks.

#pragma once

#include <galley/core/result.h>
#include <galley/formats/asset_type.h>

namespace galley {

/// `T2D`.
[[nodiscard]] AssetType texture_type();

/// How texels are stored. Channels are unsigned and normalised, unless a comment says otherwise.
enum class PixelFormat : std::uint8_t {
    r8,
    rg8,
    rgba8,
    r16,
    rgba16f, ///< half floats
    bc1,     ///< with its one bit of alpha, as Direct3D and Metal have it
    bc3,
    bc4,
    bc5,
    bc6h, ///< unsigned half floats
    bc7,
    astc4x4, ///< of low dynamic range, like the next two
    astc6x6,
    astc8x8,
};

/// The word that `texture.format` has for it: "bc7".
[[nodiscard]] std::string_view name_of(PixelFormat format);

/// The unit that a format stores. An uncompressed format's is one texel.
struct TexelBlock {
    std::uint32_t width = 1;
    std::uint32_t height = 1;
    std::uint32_t bytes = 0;
};

/// The unit that `format` stores.
[[nodiscard]] TexelBlock block_of(PixelFormat format);

/// How many of red, green, blue and alpha `format` keeps. The one bit of `bc1` does not count.
[[nodiscard]] std::uint32_t channel_count(PixelFormat format);

/// Whether `format` stores blocks of several texels.
[[nodiscard]] bool is_compressed(PixelFormat format);

/// Whether `format` stores floats, which may exceed 1.
[[nodiscard]] bool is_float(PixelFormat format);

/// Whether `format` is of the ASTC family.
[[nodiscard]] bool is_astc(PixelFormat format);

/// Whether GPUs everywhere can sample `format` as sRGB.
[[nodiscard]] bool has_srgb(PixelFormat format);

/// How many mips lead from this size down to 1x1, the first included.
[[nodiscard]] std::uint32_t full_mip_count(std::uint32_t width, std::uint32_t height);

/// All about a texture but its texels.
struct TextureShape {
    /// No side is longer, so that sizes in bytes cannot overflow.
    static constexpr std::uint32_t max_side = 1U << 24;
    /// No texture has more faces in all its layers. GPUs stop there too.
    static constexpr std::uint32_t max_slices = 2048;

    std::uint32_t width = 1;
    std::uint32_t height = 1;
    std::uint32_t mip_count = 1;
    PixelFormat format = PixelFormat::rgba8;
    bool srgb = false;          ///< of the colour; alpha is always linear
    bool premultiplied = false; ///< colour was multiplied by alpha, in linear light
    std::uint32_t layers = 1;   ///< more for an array
    std::uint32_t faces = 1;    ///< 6 for a cube map: +X, -X, +Y, -Y, +Z, -Z

    /// Face `f` of layer `l` is slice `l * faces + f`.
    [[nodiscard]] std::uint32_t slice_count() const { return layers * faces; }

    /// Each mip has half the size of the one before, rounded down, and at least 1.
    [[nodiscard]] std::uint32_t mip_width(std::uint32_t mip) const;
    /// See `mip_width`.
    [[nodiscard]] std::uint32_t mip_height(std::uint32_t mip) const;

    /// The bytes in one row of blocks.
    [[nodiscard]] std::uint64_t row_size(std::uint32_t mip) const;
    /// The bytes in one slice of a mip.
    [[nodiscard]] std::uint64_t slice_size(std::uint32_t mip) const;
    /// The bytes in all slices of a mip.
    [[nodiscard]] std::uint64_t mip_size(std::uint32_t mip) const;

    /// The `VkFormat` of `format` and `srgb`.
    [[nodiscard]] std::uint32_t vulkan_format() const;

    friend bool operator==(const TextureShape&, const TextureShape&) = default;
};

/// A cooked texture, viewed in place. Valid while the bytes that it was opened on live.
class TextureView {
public:
    /// What a catalog must say of an asset for it to be opened as this.
    [[nodiscard]] static AssetType type() { return texture_type(); }

    /// Checks every field, offset and length, so `payload` may be untrusted.
    [[nodiscard]] static Result<TextureView> open(Bytes payload);

    /// All that the next five say, and the size of each mip.
    [[nodiscard]] const TextureShape& shape() const { return shape_; }

    /// Of mip 0, in texels.
    [[nodiscard]] std::uint32_t width() const { return shape_.width; }
    /// Of mip 0, in texels.
    [[nodiscard]] std::uint32_t height() const { return shape_.height; }
    /// The same for every mip.
    [[nodiscard]] PixelFormat format() const { return shape_.format; }
    /// Whether the colour is to be sampled as sRGB.
    [[nodiscard]] bool srgb() const { return shape_.srgb; }
    /// At least 1.
    [[nodiscard]] std::uint32_t mip_count() const { return shape_.mip_count; }

    /// All slices of one mip; 0 is the largest. `index` must be less than `mip_count()`.
    [[nodiscard]] Bytes mip(std::uint32_t index) const;

    /// One slice of one mip. `index` must be less than `shape().slice_count()`.
    [[nodiscard]] Bytes slice(std::uint32_t mip, std::uint32_t index) const;

private:
    TextureView(Bytes payload, const TextureShape& shape) : payload_(payload), shape_(shape) {}

    Bytes payload_;
    TextureShape shape_;
};

/// Lays out a whole payload first, so that encoders write each mip straight into its place.
class TextureWriter {
public:
    /// `shape` must be one that `TextureView::open` accepts: sides from 1 to `max_side`, no more
    /// mips than `full_mip_count`, sRGB only where `has_srgb`, square faces, `max_slices` at most.
    explicit TextureWriter(const TextureShape& shape);

    /// Where the texels of one mip go; zeros at first. Threads may fill different parts at once.
    [[nodiscard]] std::span<std::uint8_t> mip(std::uint32_t index);

    /// The part of a mip that is one slice.
    [[nodiscard]] std::span<std::uint8_t> slice(std::uint32_t mip, std::uint32_t index);

    /// The payload.
    [[nodiscard]] Buffer finish() && { return std::move(payload_); }

private:
    TextureShape shape_;
    Buffer payload_;
};

} // namespace galley
