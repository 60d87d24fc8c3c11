// The merged image ends a Photoshop file, one channel after another. The layers before it matter
// only for one fact: whether the channel after the colours is their transparency, in which case
// Photoshop has laid the colours over white, or an alpha channel that the artist painted.

#include <galley/core/byte_stream.h>

#include "processors/texture/images/readers.h"
#include "processors/texture/images/samples.h"
#include "processors/texture/images/stored_image.h"

namespace galley {
namespace {

constexpr ImageErrors errors = {"Photoshop"};
constexpr std::size_t header_size = 26;

enum class Mode : std::uint16_t { bitmap, grey, indexed, rgb, cmyk, duotone = 8, lab };

struct Psd {
    bool large = false; ///< a PSB file, with wider lengths
    std::uint32_t channels = 0;
    std::uint32_t height = 0;
    std::uint32_t width = 0;
    std::uint32_t bits = 0;
    SampleLayout samples = {};

    [[nodiscard]] std::size_t row_size() const { return (std::size_t{width} * bits + 7) / 8; }
};

template <class T>
T take(ByteReader& in) {
    const Bytes bytes = in.raw(sizeof(T));
    return bytes.empty() ? T{} : load_big_endian<T>(bytes.data());
}

/// Its length, and then its bytes.
Bytes take_section(ByteReader& in, bool wide = false) {
    return in.raw(wide ? take<std::uint64_t>(in) : take<std::uint32_t>(in));
}

Result<ColorModel> model_of(Mode mode, std::uint32_t bits) {
    const bool has_bytes = bits == 8 || bits == 16 || bits == 32;
    if ((mode == Mode::bitmap && bits == 1) || (mode == Mode::indexed && bits == 8))
        return ColorModel::palette;
    if ((mode == Mode::grey || mode == Mode::duotone) && has_bytes) return ColorModel::grey;
    if (mode == Mode::rgb && has_bytes) return ColorModel::rgb;
    if (mode == Mode::cmyk && has_bytes) return ColorModel::cmyk_paper;
    if (mode == Mode::lab) return errors.unsupported("is in Lab colour; save it as RGB");
    return errors.unsupported("has the colour mode ", static_cast<std::uint16_t>(mode), " with ",
                              bits, " bits; save it as RGB");
}

Result<Psd> read_fields(Bytes head) {
    if (head.size() < header_size) return errors.short_header();
    ByteReader in(head.subspan(4));
    const auto version = take<std::uint16_t>(in);
    if (version != 1 && version != 2) return errors.damaged("there is no version ", version);
    in.raw(6);
    Psd psd = {version == 2, take<std::uint16_t>(in), take<std::uint32_t>(in),
               take<std::uint32_t>(in), take<std::uint16_t>(in)};
    GALLEY_LET(const ColorModel model, model_of(Mode{take<std::uint16_t>(in)}, psd.bits));
    if (psd.channels < color_count(model))
        return errors.damaged("it has ", counted(psd.channels, "channel"));
    const std::uint32_t used = psd.bits == 1 ? 1 : std::min(psd.channels, color_count(model) + 1);
    psd.samples = {model, used, static_cast<Depth>(std::max(psd.bits / 8, 1U))};
    return psd;
}

/// The content of the image resource `id`; empty if there is none.
Bytes find_resource(Bytes resources, std::uint16_t id) {
    for (ByteReader in(resources); in.raw(4), in.ok();) {
        const auto found = take<std::uint16_t>(in);
        in.raw(take<std::uint8_t>(in) | 1U); // a name, padded to an even size with its length
        const Bytes content = take_section(in);
        if (found == id) return content;
        in.raw(content.size() % 2);
    }
    return {};
}

/// A spot colour is an ink of its own, and so no alpha. The result is whether `psd` has any.
bool leave_out_spot_colors(Psd& psd, Bytes resources) {
    // A version, and then an entry for each channel after the colours, which ends in its kind.
    constexpr std::uint16_t display_info = 1077;
    constexpr std::size_t first_kind = 16;
    constexpr std::size_t entry_size = 13;
    constexpr std::uint8_t spot = 2;
    const Bytes info = find_resource(resources, display_info);
    for (std::size_t at = first_kind; at < info.size(); at += entry_size) {
        if (info[at] != spot) continue;
        if (at == first_kind) psd.samples.per_pixel = color_count(psd.samples.model);
        return true;
    }
    return false;
}

Result<Palette> read_palette(const Psd& psd, Bytes colors, Bytes resources) {
    constexpr std::uint16_t transparent_index = 1047;
    if (psd.bits == 1) return grey_palette(1, 255, 0);
    if (colors.size() < 768) return errors.damaged("it has no palette");
    Palette palette;
    for (std::size_t at = 0; at < 256; ++at)
        palette[at] = {colors[at], colors[256 + at], colors[512 + at], 255};
    const Bytes index = find_resource(resources, transparent_index);
    if (index.size() == 2 && index[0] == 0) palette[index[1]][3] = 0;
    return palette;
}

/// A negative count of layers says so. Files of 16 and 32 bits keep their layers in a tagged block.
bool merges_transparency(const Psd& psd, Bytes section) {
    const auto is_negative = [](Bytes layers) { return !layers.empty() && layers[0] >= 0x80; };
    ByteReader in(section);
    if (is_negative(take_section(in, psd.large))) return true;
    take_section(in); // the global mask
    while (in.raw(4), in.ok()) {
        const std::string_view key = text_of(in.raw(4));
        if (key == "Mtrn" || key == "Mt16" || key == "Mt32") return true;
        const bool has_layers = key == "Layr" || key == "Lr16" || key == "Lr32";
        const Bytes block = take_section(in, psd.large && has_layers);
        if (has_layers) return is_negative(block);
        in.raw((4 - block.size() % 4) % 4);
    }
    return false;
}

/// The stored rows of the channels that are used, one channel after another.
Result<std::vector<Bytes>> find_rows(const Psd& psd, bool packed, ByteReader& in) {
    const std::size_t count = std::size_t{psd.height} * psd.samples.per_pixel;
    const std::size_t entry_size = psd.large ? 4 : 2;
    ByteReader sizes(in.raw(packed ? entry_size * psd.height * psd.channels : 0));
    std::vector<Bytes> rows;
    while (rows.size() < count) {
        const std::size_t size = !packed     ? psd.row_size()
                                 : psd.large ? take<std::uint32_t>(sizes)
                                             : take<std::uint16_t>(sizes);
        rows.push_back(in.raw(size));
        if (!in.ok()) return errors.truncated("it holds fewer pixels than it says");
        if (size * 64 < psd.row_size())
            return errors.damaged("a row has only ", counted(size, "byte"));
    }
    return rows;
}

/// PackBits. False unless the runs fill `out` exactly.
bool unpack_runs(Bytes packed, std::span<std::uint8_t> out) {
    for (ByteReader in(packed); !out.empty();) {
        const std::size_t code = in.value<std::uint8_t>();
        if (code == 128) continue;
        const std::size_t count = code < 128 ? code + 1 : 257 - code;
        const Bytes values = in.raw(code < 128 ? count : 1);
        if (!in.ok() || count > out.size()) return false;
        if (code < 128) {
            std::ranges::copy(values, out.begin());
        } else {
            std::ranges::fill(out.first(count), values[0]);
        }
        out = out.subspan(count);
    }
    return true;
}

/// Puts one channel's row of big-endian samples at every `step`th place of `out`.
template <class Channel>
void spread_row(Bytes row, std::size_t step, Channel* out) {
    using Bits = std::conditional_t<std::is_integral_v<Channel>, Channel, std::uint32_t>;
    for (std::size_t at = 0; at < row.size(); at += sizeof(Channel), out += step) {
        *out = std::bit_cast<Channel>(load_big_endian<Bits>(&row[at]));
    }
}

/// Undoes the laying over white. Alpha is the last sample of each pixel.
template <class Channel>
void remove_matte(std::span<Channel> samples, std::size_t per_pixel) {
    constexpr double white = full<Channel>;
    for (std::size_t at = 0; at < samples.size(); at += per_pixel) {
        const double alpha = samples[at + per_pixel - 1];
        if (!(alpha > 0 && alpha < white)) continue;
        for (Channel& color : samples.subspan(at, per_pixel - 1)) {
            const double value = std::max(white - (white - color) * white / alpha, 0.0);
            color = static_cast<Channel>(std::is_integral_v<Channel> ? value + 0.5 : value);
        }
    }
}

template <class Channel>
Result<Image> read_pixels(const Psd& psd, std::span<const Bytes> rows, bool packed, bool matted) {
    const std::size_t per_pixel = psd.samples.per_pixel;
    Image image(psd.width, psd.height, psd.samples.depth);
    std::vector<Channel> samples(psd.width * per_pixel);
    auto* const sample_bytes = reinterpret_cast<std::uint8_t*>(samples.data());
    Buffer unpacked(psd.row_size());
    for (std::size_t y = 0; y < psd.height; ++y) {
        for (std::size_t channel = 0; channel < per_pixel; ++channel) {
            const Bytes stored = rows[channel * psd.height + y];
            if (packed && !unpack_runs(stored, unpacked)) {
                return errors.damaged("row ", y, " is not ", psd.width, " pixels long");
            }
            const Bytes row = packed ? Bytes(unpacked) : stored;
            if (psd.bits == 1) {
                unpack_samples(row.data(), 1, {sample_bytes, psd.width});
            } else {
                spread_row(row, per_pixel, &samples[channel]);
            }
        }
        if (matted) remove_matte<Channel>(samples, per_pixel);
        psd.samples.to_rgba(sample_bytes, psd.width, image.row(y));
    }
    return image;
}

Result<ImageHeader> read_header(Bytes head) {
    GALLEY_LET(const Psd psd, read_fields(head));
    return ImageHeader{psd.width, psd.height, psd.samples.depth, 64 * 8 / psd.bits};
}

Result<DecodedImage> decode(Bytes file, const DecodeOptions& options) {
    constexpr std::uint16_t version_info = 1057;
    GALLEY_LET(Psd psd, read_fields(file));
    ByteReader in(file.subspan(header_size));
    const Bytes colors = take_section(in);
    const Bytes resources = take_section(in);
    const Bytes layers = take_section(in, psd.large);
    const auto compression = take<std::uint16_t>(in);
    if (!in.ok()) return errors.truncated("it ends before its merged image");
    if (const Bytes info = find_resource(resources, version_info);
        info.size() > 4 && info[4] == 0) {
        return errors.unsupported("has no merged image; save it with \"Maximize Compatibility\"");
    }
    if (compression > 1)
        return errors.unsupported("has its merged image zipped, which is not read");

    const bool indexed = psd.samples.model == ColorModel::palette;
    if (indexed) {
        GALLEY_LET(psd.samples.palette, read_palette(psd, colors, resources));
    }
    std::vector<Diagnostic> warnings;
    if (leave_out_spot_colors(psd, resources))
        warnings.push_back(image_warning("the spot colours are left out; merge their channels"));
    const bool packed = compression == 1;
    const bool matted = !indexed && psd.samples.has_alpha() && merges_transparency(psd, layers);
    GALLEY_LET(const std::vector<Bytes> rows, find_rows(psd, packed, in));
    GALLEY_LET(Image image, visit_depth(psd.samples.depth, [&]<class Channel>(Channel) {
                   return read_pixels<Channel>(psd, rows, packed, matted);
               }));
    return finish_image({.image = std::move(image), .warnings = std::move(warnings)}, options);
}

} // namespace

const ImageReader psd_reader = {read_header, decode};

} // namespace galley
