#pragma once

#include "processors/texture/images/texture_layout.h"

namespace galley {

/// A DDS or KTX2 file, which may hold mips, layers and faces, and texels that a GPU takes as they
/// are. Valid while the bytes that it was opened on live.
class TextureFile {
public:
    /// Whether `head` starts as one of the two does.
    [[nodiscard]] static bool recognizes(Bytes head);

    /// Checks every size and offset, so `file` may be untrusted, and undoes supercompression.
    [[nodiscard]] static Result<TextureFile> open(Bytes file, std::uint32_t side_limit);

    /// Its `format` means something only if `can_pass_through()`. `srgb` is what the file states;
    /// many DDS files hold sRGB colour and do not say so.
    [[nodiscard]] const TextureShape& shape() const { return layout_.shape; }

    /// Whether a cooked texture of `shape()` shows the same picture when given each `slice`. Not so
    /// if Galley lacks the format, or if the texels are turned over or swizzled.
    [[nodiscard]] bool can_pass_through() const { return can_pass_through_; }

    /// What `decode` gives, before any rounding.
    [[nodiscard]] Depth depth() const { return layout_.texels.depth(); }

    /// The stored bytes of one slice of one mip. Both lie within `shape()`.
    [[nodiscard]] Bytes slice(std::uint32_t mip, std::uint32_t index) const;

    /// The largest mip of one slice, as `decode_image` gives pictures. ASTC is an error.
    [[nodiscard]] Result<DecodedImage> decode(std::uint32_t index,
                                              const DecodeOptions& options) const;

    /// The same for a slice whose `texels` someone else has decoded, just as they are stored.
    [[nodiscard]] Result<DecodedImage> finish(Image texels, const DecodeOptions& options) const;

    /// About the file as a whole; `decode` does not repeat them.
    [[nodiscard]] std::vector<Diagnostic> warnings() const;

private:
    explicit TextureFile(TextureLayout layout) : layout_(std::move(layout)) {}

    Result<void> add_mip(Bytes file, std::uint32_t mip);
    [[nodiscard]] std::optional<PixelFormat> cooked_format() const;

    TextureLayout layout_;
    std::vector<Bytes> mips_; ///< in the file, or in `inflated_`
    std::vector<std::unique_ptr<std::uint8_t[]>> inflated_;
    bool can_pass_through_ = false;
};

} // namespace galley
