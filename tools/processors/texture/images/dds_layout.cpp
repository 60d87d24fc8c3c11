// Writers disagree about the header's flags and pitch, so both count as little as they can: a field
// that is not zero is taken at its word, and rows are never padded.

#include "processors/texture/images/texture_layout.h"

namespace galley {
namespace {

using namespace std::string_view_literals;

constexpr ImageErrors errors = {"DDS"};

struct Header {
    std::uint32_t magic, size, flags, height, width, pitch, depth, mip_count;
    std::array<std::uint32_t, 11> reserved;
    std::uint32_t format_size, format_flags;
    std::array<char, 4> code;
    std::uint32_t bits;
    std::array<std::uint32_t, 4> masks;
    std::array<std::uint32_t, 5> capabilities;
};
static_assert(sizeof(Header) == 128);

/// Follows the header if its code is "DX10".
struct Extension {
    std::uint32_t format, dimension, flags, array_size, alpha_mode;
};

enum FormatFlag : std::uint32_t {
    with_alpha = 0x1,
    only_alpha = 0x2,
    with_code = 0x4,
    rgb = 0x40,
    luminance = 0x2'0000,
    signed_bump = 0x8'0000,
};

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

Result<TexelFormat> format_from_masks(const Header& header) {
    const std::uint32_t flags = header.format_flags;
    if ((flags & (rgb | luminance | only_alpha | signed_bump)) == 0) {
        return errors.unsupported("has a palette or YUV pixels; save it as RGB");
    }
    if (header.bits % 8 != 0 || header.bits == 0 || header.bits > 32) {
        return errors.damaged("it has ", header.bits, " bits a pixel");
    }
    const auto [red, green, blue, alpha] = header.masks;
    BitFields fields = {header.bits / 8, {red, green, blue, alpha}, (flags & signed_bump) != 0};
    const std::uint64_t all = (std::uint64_t{1} << header.bits) - 1;
    if ((flags & (with_alpha | only_alpha | signed_bump)) == 0) fields.masks[3] = 0;
    if ((flags & luminance) != 0 || (green | blue) == 0) {
        // Some writers leave the masks of a wider format in place.
        if (fields.masks[3] > all) fields.masks[3] = all & ~std::uint64_t{0xFF};
        const std::uint64_t grey = red > all ? all & ~fields.masks[3] : red;
        fields.masks = {grey, grey, grey, fields.masks[3]};
    }
    return TexelFormat::of(fields);
}

Result<void> read_legacy(const Header& header, std::string_view code, TextureLayout& layout) {
    constexpr std::uint32_t cube = 0x200;
    constexpr std::uint32_t all_faces = 0xFC00;
    constexpr std::uint32_t volume = 0x20'0000;
    const std::uint32_t kind = header.capabilities[1];
    GALLEY_LET(layout.texels, code.empty() ? format_from_masks(header) : format_from_code(code));
    layout.shape.premultiplied = code == "DXT2" || code == "DXT4";
    layout.volume = (kind & volume) != 0;
    if ((kind & cube) == 0) return {};
    if ((kind & all_faces) != all_faces)
        return errors.unsupported("is a cube map that lacks faces");
    layout.shape.faces = 6;
    return {};
}

Result<void> read_extension(const Extension& extension, TextureLayout& layout) {
    constexpr std::uint32_t volume = 4;
    constexpr std::uint32_t cube = 0x4;
    constexpr std::uint32_t premultiplied = 2;
    const std::optional<NamedFormat> format = format_from_dxgi(extension.format);
    if (!format) {
        return errors.unsupported("has the DXGI format ", extension.format, ", which is not read");
    }
    layout.texels = format->texels;
    layout.shape.srgb = format->srgb;
    layout.shape.premultiplied = (extension.alpha_mode & 7) == premultiplied;
    layout.shape.layers = std::max(extension.array_size, 1U);
    layout.shape.faces = (extension.flags & cube) != 0 ? 6 : 1;
    layout.volume = extension.dimension == volume;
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
    if (head.size() < sizeof(Header)) return errors.short_header();
    const auto header = load<Header>(head.data());
    if (header.size != sizeof(Header) - dds_magic.size()) {
        return errors.damaged("its header states a size of ", header.size, " bytes");
    }
    TextureLayout layout = {errors, {header.width, header.height, std::max(header.mip_count, 1U)}};
    const std::string_view code(header.code.data(), (header.format_flags & with_code) != 0 ? 4 : 0);
    const bool extended = code == "DX10";
    const std::size_t size = sizeof(Header) + (extended ? sizeof(Extension) : 0);
    if (head.size() < size) return errors.short_header();
    GALLEY_TRY(extended ? read_extension(load<Extension>(&head[sizeof(Header)]), layout)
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
