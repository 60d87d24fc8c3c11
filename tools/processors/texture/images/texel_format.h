// The formats that DDS and KTX2 files hold, which are many more than Galley writes.

#pragma once

#include <galley/formats/texture.h>

#include "processors/texture/images/bit_fields.h"

namespace galley {

/// How the bytes of a texel or a block are to be read.
enum class TexelCoding : std::uint8_t {
    fields,
    halves,
    floats,
    small_floats,    ///< of 11, 11 and 10 bits
    shared_exponent, ///< three mantissas of 9 bits
    bc1,
    bc1_opaque,
    bc2,
    bc3,
    bc4,
    bc4_signed,
    bc5,
    bc5_signed,
    bc6h,
    bc6h_signed,
    bc7,
    astc,
};

/// One way to store texels, whatever a file calls it.
struct TexelFormat {
    TexelCoding coding = TexelCoding::fields;
    std::uint32_t bytes = 0; ///< of one block
    std::uint32_t side = 1;  ///< of one block, in texels
    BitFields fields = {};   ///< for that coding

    /// A format of the coding `fields`.
    [[nodiscard]] static constexpr TexelFormat of(const BitFields& fields) {
        return {TexelCoding::fields, fields.bytes, 1, fields};
    }

    /// The bytes that a picture takes.
    [[nodiscard]] std::uint64_t size(std::uint32_t width, std::uint32_t height) const {
        return (std::uint64_t{width} + side - 1) / side * ((height + side - 1) / side) * bytes;
    }

    /// What `decode_texels` gives.
    [[nodiscard]] Depth depth() const;

    /// The format of Galley's that has the same bytes.
    [[nodiscard]] std::optional<PixelFormat> cooked() const;

    friend bool operator==(const TexelFormat&, const TexelFormat&) = default;
};

/// What a file's number for a format says.
struct NamedFormat {
    TexelFormat texels;
    bool srgb = false;
};

/// These give nothing for a format that is not read.
[[nodiscard]] std::optional<NamedFormat> format_from_vulkan(std::uint32_t number);
[[nodiscard]] std::optional<NamedFormat> format_from_dxgi(std::uint32_t number);

/// What DXGI calls a format of Galley's.
[[nodiscard]] std::uint32_t dxgi_number(PixelFormat format, bool srgb);

/// The picture in `texels`, which hold `format.size(width, height)` bytes. A single channel shows
/// as grey. Nothing for ASTC.
[[nodiscard]] std::optional<Image> decode_texels(const TexelFormat& format, Bytes texels,
                                                 std::uint32_t width, std::uint32_t height);

} // namespace galley
