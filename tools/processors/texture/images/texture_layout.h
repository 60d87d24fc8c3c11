// DDS and KTX2 say much the same in different words. This is what both come down to.

#pragma once

#include "processors/texture/images/image_reader.h"
#include "processors/texture/images/stored_image.h"
#include "processors/texture/images/texel_format.h"

namespace galley {

inline constexpr std::string_view dds_magic = "DDS ";
inline constexpr std::string_view ktx2_magic = "\xABKTX 20\xBB";

/// How each mip of a KTX2 file is compressed as a whole. The values are the file's.
enum class Supercompression : std::uint32_t { none = 0, zstd = 2, zlib = 3 };

/// Where one mip's slices lie. Nothing here has been checked against the file's size.
struct MipPlace {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;   ///< in the file, up to the end of the last slice
    std::uint64_t stride = 0; ///< from one slice to the next, after any inflating
};

/// All that the header of a DDS or KTX2 file says.
struct TextureLayout {
    ImageErrors errors;
    TextureShape shape = {}; ///< but for its format
    TexelFormat texels = {};
    Orientation orientation = {};
    std::array<char, 4> swizzle = {'r', 'g', 'b', 'a'}; ///< may have '0' and '1' too
    bool volume = false; ///< the layers are the slices of a 3D texture, of which only mip 0 counts
    Supercompression supercompression = Supercompression::none;
    std::vector<MipPlace> mips = {};

    /// The bytes in one slice of a mip.
    [[nodiscard]] std::uint64_t slice_size(std::uint32_t mip) const {
        return texels.size(shape.mip_width(mip), shape.mip_height(mip));
    }

    /// Refuses a shape that no texture has. Sizes cannot overflow after this.
    [[nodiscard]] Result<void> check_shape() const;
};

/// These read no further than the header. The error is `not_found` if `head` ends within it.
[[nodiscard]] Result<TextureLayout> read_dds_layout(Bytes head);
[[nodiscard]] Result<TextureLayout> read_ktx2_layout(Bytes head);

/// Reads the first picture of either kind of file.
extern const ImageReader texture_file_reader;

} // namespace galley
