// Writers disagree about the header's flags and pitch, so both count as little as they can: a field
// that is not zero is taken at its word, and rows are never padded.

#include "processors/texture/images/dds_header.h"
#include "processors/texture/images/texture_layout.h"

namespace galley {
namespace {

using namespace std::string_view_literals;
using dds::Extension;
using dds::Header;
using Pixels = dds::PixelDescription;

constexpr ImageErrors errors = {"DDS"};

/// What Direct3D 9 calls a format, and its number in DXGI. Some codes are small numbers.
constexpr std::pair<std::string_view, std::uint32_t> legacy_codes[] = {
    {"DXT1", 71},         {"DXT2", 74},         {"DXT3", 74},         {"DXT4", 77},
    {"DXT5", 77},         {"ATI1", 80},         {"BC4U", 80},         {"BC4S", 81},
    {"ATI2", 83},         {"BC5U", 83},         {"BC5S", 84},         {"\x24\0\0\0"sv, 11},
    {"\x6E\0\0\0"sv, 13}, {"\x6F\0\0\0"sv, 54}, {"\x70\0\0\0"sv, 34}, {"\x71\0\0\0"sv, 10},
    {"\x72\0\0\0"sv, 41}, {"\x73\0\0\0"sv, 16}, {"\x74\0\0\0"sv, 2},
};

Result<TexelFormat> format_from_code(std::string_view code) {
    for (const auto& [known, number] : legacy_codes) {
        if (code == known) return format_from_dxgi(number)->texels;
    }
    return errors.unsupported("has the format '", printable(code), "', which is not read");
}

Result<TexelFormat> format_from_masks(const Pixels& pixels) {
    const auto has = [&](std::uint32_t flags) { return (pixels.flags & flags) != 0; };
    if (!has(Pixels::rgb | Pixels::luminance | Pixels::only_alpha | Pixels::signed_bump)) {
        return errors.unsupported("has a palette or YUV pixels; save it as RGB");
    }
    if (pixels.bits % 8 != 0 || pixels.bits == 0 || pixels.bits > 32) {
        return errors.damaged("it has ", pixels.bits, " bits a pixel");
    }
    const auto [red, green, blue, alpha] = pixels.masks;
    BitFields fields = {pixels.bits / 8, {red, green, blue, alpha}, has(Pixels::signed_bump)};
    const std::uint64_t all = (std::uint64_t{1} << pixels.bits) - 1;
    if (!has(Pixels::with_alpha | Pixels::only_alpha | Pixels::signed_bump)) fields.masks[3] = 0;
    if (has(Pixels::luminance) || (green | blue) == 0) {
        // Some writers leave the masks of a wider format in place.
        if (fields.masks[3] > all) fields.masks[3] = all & ~std::uint64_t{0xFF};
        const std::uint64_t grey = red > all ? all & ~fields.masks[3] : red;
        fields.masks = {grey, grey, grey, fields.masks[3]};
    }
    return TexelFormat::of(fields);
}

Result<void> read_legacy(const Header& header, std::string_view code, TextureLayout& layout) {
    GALLEY_LET(layout.texels,
               code.empty() ? format_from_masks(header.pixels) : format_from_code(code));
    layout.shape.premultiplied = code == "DXT2" || code == "DXT4";
    layout.volume = (header.kind & Header::volume) != 0;
    if ((header.kind & Header::cube) == 0) return {};
    if ((header.kind & Header::all_faces) != Header::all_faces)
        return errors.unsupported("is a cube map that lacks faces");
    layout.shape.faces = 6;
    return {};
}

Result<void> read_extension(const Extension& extension, TextureLayout& layout) {
    const std::optional<NamedFormat> format = format_from_dxgi(extension.dxgi_format);
    if (!format) {
        return errors.unsupported("has the DXGI format ", extension.dxgi_format,
                                  ", which is not read");
    }
    layout.texels = format->texels;
    layout.shape.srgb = format->srgb;
    layout.shape.premultiplied = (extension.alpha_mode & 7) == Extension::premultiplied_alpha;
    layout.shape.layers = std::max(extension.array_size, 1U);
    layout.shape.faces = (extension.flags & Extension::cube) != 0 ? 6 : 1;
    layout.volume = extension.dimension == Extension::texture_3d;
    return {};
}

/// Each slice is followed by its own smaller mips.
void place_mips(std::uint64_t offset, TextureLayout& layout) {
    const TextureShape& shape = layout.shape;
    std::uint64_t stride = 0;
    for (std::uint32_t mip = 0; mip < shape.mip_count; ++mip) stride += layout.slice_size(mip);
    for (std::uint32_t mip = 0; mip < shape.mip_count; ++mip) {
        const std::uint64_t size = layout.slice_size(mip);
        layout.mips.push_back({offset, (shape.slice_count() - 1) * stride + size, stride});
        offset += size;
    }
}

} // namespace

Result<TextureLayout> read_dds_layout(Bytes head) {
    constexpr std::size_t header_end = dds_magic.size() + sizeof(Header);
    if (head.size() < header_end) return errors.short_header();
    const auto header = load<Header>(&head[dds_magic.size()]);
    if (header.size != sizeof(Header)) {
        return errors.damaged("its header states a size of ", header.size, " bytes");
    }
    TextureLayout layout = {errors, {header.width, header.height, std::max(header.mip_count, 1U)}};
    const bool has_code = (header.pixels.flags & Pixels::with_code) != 0;
    const std::string_view code(header.pixels.code.data(), has_code ? 4 : 0);
    const bool extended = has_code && header.pixels.code == Extension::code;
    const std::size_t size = header_end + (extended ? sizeof(Extension) : 0);
    if (head.size() < size) return errors.short_header();
    GALLEY_TRY(extended ? read_extension(load<Extension>(&head[header_end]), layout)
                        : read_legacy(header, code, layout));
    if (layout.volume) {
        layout.shape.layers = std::max(header.depth, 1U);
        layout.shape.mip_count = 1;
    }
    GALLEY_TRY(layout.check_shape());
    place_mips(size, layout);
    return layout;
}

} // namespace galley
