// `TextureView` opens only the KTX2 files that Galley writes, and ships in games. This reads those
// of other tools.

#include <galley/core/byte_stream.h>

#include "processors/texture/images/texture_layout.h"

namespace galley {
namespace {

constexpr ImageErrors errors = {"KTX2"};

struct Header {
    std::array<char, 12> identifier;
    std::uint32_t format, type_size, width, height, depth, layers, faces, levels;
    Supercompression supercompression;
    std::uint32_t descriptor_offset, descriptor_size, keys_offset, keys_size;
    std::uint64_t global_offset, global_size;
};
static_assert(sizeof(Header) == 80);

struct Level {
    std::uint64_t offset, size, inflated_size;
};

/// The start of a data format descriptor.
struct Descriptor {
    std::array<std::uint32_t, 3> sizes_and_version;
    std::uint8_t color_model, primaries, transfer, flags;
};

Result<void> read_format(const Header& header, const Descriptor& descriptor,
                         TextureLayout& layout) {
    constexpr std::uint8_t etc1s_model = 163;
    constexpr std::uint8_t srgb_transfer = 2;
    constexpr std::uint8_t premultiplied = 1;
    // The models from ETC1S on are Basis Universal's, but for two of PVRTC, which has numbers.
    if (header.format == 0 && descriptor.color_model >= etc1s_model) {
        return errors.unsupported("is compressed with Basis Universal (",
                                  descriptor.color_model == etc1s_model ? "ETC1S" : "UASTC",
                                  "); cook the image that it was made from");
    }
    const std::optional<NamedFormat> format = format_from_vulkan(header.format);
    if (!format) {
        return errors.unsupported("has the Vulkan format ", header.format, ", which is not read");
    }
    using enum Supercompression;
    const Supercompression scheme = header.supercompression;
    if (scheme != none && scheme != zstd && scheme != zlib) {
        return errors.unsupported("has the supercompression scheme ", static_cast<unsigned>(scheme),
                                  "; save it with zstd, zlib or none");
    }
    layout.texels = format->texels;
    layout.supercompression = scheme;
    layout.shape.srgb = format->srgb || descriptor.transfer == srgb_transfer;
    layout.shape.premultiplied = (descriptor.flags & premultiplied) != 0;
    return {};
}

Result<void> read_keys(Bytes keys, TextureLayout& layout) {
    for (ByteReader in(keys); in.rest().size() > 4;) {
        const auto size = in.value<std::uint32_t>();
        const std::string_view entry = text_of(in.raw(size));
        if (!in.ok()) return errors.damaged("a key's value runs past the keys");
        in.raw(std::min<std::size_t>((4 - size % 4) % 4, in.rest().size()));

        const std::string_view key = entry.substr(0, entry.find('\0'));
        const std::string_view value = entry.substr(std::min(key.size() + 1, entry.size()));
        if (key == "KTXorientation") {
            layout.orientation = {value.starts_with('l'), value.size() > 1 && value[1] == 'u'};
        } else if (key == "KTXswizzle") {
            if (value.size() < 4 || value.find_first_not_of("rgba01") < 4) {
                return errors.damaged("its swizzle is '", printable(value), '\'');
            }
            value.copy(layout.swizzle.data(), 4);
        }
    }
    return {};
}

Result<void> read_levels(Bytes index, TextureLayout& layout) {
    ByteReader in(index);
    for (std::uint32_t mip = 0; mip < layout.shape.mip_count; ++mip) {
        const auto level = in.value<Level>();
        if (!in.ok()) return errors.short_header();
        const bool plain = layout.supercompression == Supercompression::none;
        const std::uint64_t stated = plain ? level.size : level.inflated_size;
        const std::uint64_t needed = layout.slice_size(mip) * layout.shape.slice_count();
        if (stated != needed) {
            return errors.damaged("mip ", mip, " has ", stated, " bytes, and ",
                                  layout.shape.mip_width(mip), 'x', layout.shape.mip_height(mip),
                                  " pixels take ", needed);
        }
        layout.mips.push_back({level.offset, level.size, layout.slice_size(mip)});
    }
    return {};
}

} // namespace

Result<TextureLayout> read_ktx2_layout(Bytes head) {
    if (head.size() < sizeof(Header)) return errors.short_header();
    const auto header = load<Header>(head.data());
    if (!fits(header.descriptor_offset, sizeof(Descriptor), head.size()) ||
        !fits(header.keys_offset, header.keys_size, head.size())) {
        return errors.short_header();
    }
    if (header.depth != 0 && header.layers != 0) {
        return errors.unsupported("is an array of 3D textures, which no GPU has");
    }
    TextureLayout layout = {errors};
    layout.volume = header.depth != 0;
    layout.shape = {.width = header.width,
                    .height = std::max(header.height, 1U),
                    .mip_count = layout.volume ? 1 : std::max(header.levels, 1U),
                    .layers = std::max({header.layers, header.depth, 1U}),
                    .faces = header.faces};
    GALLEY_TRY(read_format(header, load<Descriptor>(&head[header.descriptor_offset]), layout));
    GALLEY_TRY(layout.check_shape());
    GALLEY_TRY(read_keys(head.subspan(header.keys_offset, header.keys_size), layout));
    GALLEY_TRY(read_levels(head.subspan(sizeof(Header)), layout));
    return layout;
}

} // namespace galley
