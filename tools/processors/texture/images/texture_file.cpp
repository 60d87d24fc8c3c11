#include "processors/texture/images/texture_file.h"

#include "processors/texture/images/inflate.h"
#include "processors/texture/images/samples.h"

#include <zstd.h>

namespace galley {
namespace {

constexpr std::array<char, 4> no_swizzle = {'r', 'g', 'b', 'a'};

/// How many bytes one byte can stand for. Zstandard needs four for a run of 128 KiB.
std::uint32_t most_growth(Supercompression scheme) {
    if (scheme == Supercompression::none) return 1;
    return scheme == Supercompression::zlib ? most_inflation : 32768;
}

Result<TextureLayout> read_layout(Bytes head) {
    return text_of(head).starts_with(dds_magic) ? read_dds_layout(head) : read_ktx2_layout(head);
}

ImageHeader header_of(const TextureLayout& layout) {
    const TexelFormat& texels = layout.texels;
    const std::uint32_t area = texels.side * texels.side;
    const bool inflates = layout.supercompression != Supercompression::none;
    return {.width = layout.shape.width,
            .height = layout.shape.height,
            .depth = texels.depth(),
            .pixels_per_byte =
                (area + texels.bytes - 1) / texels.bytes * most_growth(layout.supercompression),
            .scratch_per_pixel = inflates ? 2 * texels.bytes / area + 1 : 0,
            .pictures = layout.shape.slice_count()};
}

/// Whether a block of BC1 is in its mode of three colours, and uses the fourth.
bool has_black_texel(Bytes blocks) {
    for (std::size_t at = 0; at < blocks.size(); at += 8) {
        const auto indices = load<std::uint32_t>(&blocks[at + 4]);
        const bool three = load<std::uint16_t>(&blocks[at]) <= load<std::uint16_t>(&blocks[at + 2]);
        if (three && (indices & indices >> 1 & 0x5555'5555) != 0) return true;
    }
    return false;
}

template <class Channel>
void apply_swizzle(std::span<Channel> channels, std::array<char, 4> swizzle) {
    std::array<std::size_t, 4> picks = {};
    for (std::size_t at = 0; at < 4; ++at) picks[at] = std::string_view("rgba01").find(swizzle[at]);
    for (std::size_t at = 0; at < channels.size(); at += 4) {
        Channel* pixel = &channels[at];
        const Channel choices[] = {pixel[0], pixel[1], pixel[2], pixel[3], 0, full<Channel>};
        for (const std::size_t pick : picks) *pixel++ = choices[pick];
    }
}

Result<ImageHeader> read_header(Bytes head) {
    GALLEY_LET(const TextureLayout layout, read_layout(head));
    return header_of(layout);
}

Result<DecodedImage> decode_first(Bytes bytes, const DecodeOptions& options) {
    GALLEY_LET(const TextureFile file, TextureFile::open(bytes, options.side_limit));
    GALLEY_LET(DecodedImage decoded, file.decode(0, options));
    if (const std::uint32_t count = file.shape().slice_count(); count > 1) {
        decoded.warnings.push_back(
            image_warning(concat("only the first of the file's ", count, " pictures is used")));
    }
    return decoded;
}

} // namespace

const ImageReader texture_file_reader = {read_header, decode_first};

Result<void> TextureLayout::check_shape() const {
    const std::uint32_t width = shape.width;
    const std::uint32_t height = shape.height;
    if (width == 0 || height == 0 || std::max(width, height) > TextureShape::max_side) {
        return errors.damaged("its size is ", width, 'x', height);
    }
    if (shape.mip_count > full_mip_count(width, height)) {
        return errors.damaged(width, 'x', height, " pixels cannot have ", shape.mip_count, " mips");
    }
    if (shape.faces != 1 && (shape.faces != 6 || width != height)) {
        return errors.damaged(shape.faces, " faces of ", width, 'x', height, " make no cube");
    }
    if (shape.layers > TextureShape::max_slices / shape.faces) {
        return errors.unsupported("has ", shape.layers, " layers, and a texture holds ",
                                  TextureShape::max_slices / shape.faces, " at most");
    }
    return {};
}

bool TextureFile::recognizes(Bytes head) {
    return text_of(head).starts_with(dds_magic) || text_of(head).starts_with(ktx2_magic);
}

Result<TextureFile> TextureFile::open(Bytes file, std::uint32_t side_limit) {
    Result<TextureLayout> layout = read_layout(file);
    if (!layout) return as_final(layout.error());
    GALLEY_TRY(check_size(header_of(*layout), file.size(), side_limit));
    TextureFile texture(*std::move(layout));
    TextureShape& shape = texture.layout_.shape;
    for (std::uint32_t mip = 0; mip < shape.mip_count; ++mip)
        GALLEY_TRY(texture.add_mip(file, mip));
    if (const std::optional<PixelFormat> format = texture.cooked_format()) {
        shape.format = *format;
        texture.can_pass_through_ = true;
    }
    return texture;
}

Result<void> TextureFile::add_mip(Bytes file, std::uint32_t mip) {
    const MipPlace& place = layout_.mips[mip];
    if (!fits(place.offset, place.size, file.size())) {
        return layout_.errors.truncated("it ends before mip ", mip, " does");
    }
    const Bytes stored = file.subspan(place.offset, place.size);
    const Supercompression scheme = layout_.supercompression;
    if (scheme == Supercompression::none) {
        mips_.push_back(stored);
        return {};
    }
    const std::size_t size = place.stride * shape().slice_count();
    const Error damage = layout_.errors.damaged("mip ", mip, " does not decompress");
    if (size / most_growth(scheme) > stored.size()) return damage;
    std::uint8_t* out =
        inflated_.emplace_back(std::make_unique_for_overwrite<std::uint8_t[]>(size)).get();
    const bool whole = scheme == Supercompression::zstd
                           ? ZSTD_decompress(out, size, stored.data(), stored.size()) == size
                           : inflate(stored, {out, size}) == size;
    if (!whole) return damage;
    mips_.emplace_back(out, size);
    return {};
}

std::optional<PixelFormat> TextureFile::cooked_format() const {
    if (layout_.orientation != Orientation() || layout_.swizzle != no_swizzle) return {};
    // Only KTX2 has BC1 without alpha, and its mips are nothing but blocks.
    const bool as_bc1 = layout_.texels.coding == TexelCoding::bc1_opaque &&
                        std::ranges::none_of(mips_, has_black_texel);
    const std::optional<PixelFormat> format = as_bc1 ? PixelFormat::bc1 : layout_.texels.cooked();
    return format && (has_srgb(*format) || !shape().srgb) ? format : std::nullopt;
}

Bytes TextureFile::slice(std::uint32_t mip, std::uint32_t index) const {
    return mips_[mip].subspan(index * layout_.mips[mip].stride, layout_.slice_size(mip));
}

Result<DecodedImage> TextureFile::decode(std::uint32_t index, const DecodeOptions& options) const {
    std::optional<Image> image =
        decode_texels(layout_.texels, slice(0, index), shape().width, shape().height);
    if (!image) {
        return layout_.errors.unsupported("holds ASTC, which can only pass through as it is; cook "
                                          "the image that it was made from");
    }
    return finish(*std::move(image), options);
}

Result<DecodedImage> TextureFile::finish(Image texels, const DecodeOptions& options) const {
    if (layout_.swizzle != no_swizzle) {
        visit_depth(texels.depth(), [&]<class Channel>(Channel) {
            apply_swizzle(texels.channels<Channel>(), layout_.swizzle);
        });
    }
    const StoredAlpha alpha = !shape().premultiplied ? StoredAlpha::straight
                              : shape().srgb         ? StoredAlpha::premultiplied_light
                                                     : StoredAlpha::premultiplied;
    return finish_image({std::move(texels), layout_.orientation, alpha}, options);
}

std::vector<Diagnostic> TextureFile::warnings() const {
    if (!layout_.volume || shape().layers == 1) return {};
    return {image_warning(concat("the ", shape().layers,
                                 " slices of this 3D texture become the layers of an array"))};
}

} // namespace galley
