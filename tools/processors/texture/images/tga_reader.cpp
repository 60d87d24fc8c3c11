#include <galley/core/byte_stream.h>

#include "processors/texture/images/bit_fields.h"
#include "processors/texture/images/readers.h"
#include "processors/texture/images/samples.h"
#include "processors/texture/images/stored_image.h"

namespace galley {
namespace {

constexpr ImageErrors errors = {"TGA"};
constexpr std::size_t header_size = 18;

enum class Kind : std::uint8_t { palette = 1, color = 2, grey = 3 };

struct Tga {
    /// `head` holds `header_size` bytes.
    explicit Tga(Bytes head)
        : id_size(head[0]), has_palette(head[1] != 0), kind(static_cast<Kind>(head[2] & ~8)),
          run_length((head[2] & 8) != 0), first_index(load<std::uint16_t>(&head[3])),
          palette_size(load<std::uint16_t>(&head[5])), palette_bits(head[7]),
          width(load<std::uint16_t>(&head[12])), height(load<std::uint16_t>(&head[14])),
          bits(head[16]), declares_alpha((head[17] & 0xF) != 0),
          orientation{.from_right = (head[17] & 0x10) != 0, .from_bottom = (head[17] & 0x20) == 0} {
    }

    [[nodiscard]] std::size_t pixel_size() const { return (bits + 7) / 8; }
    [[nodiscard]] std::size_t pixel_count() const { return std::size_t{width} * height; }

    std::size_t id_size;
    bool has_palette;
    Kind kind;
    bool run_length;
    std::size_t first_index, palette_size, palette_bits;
    std::uint32_t width, height;
    std::size_t bits;
    bool declares_alpha;
    Orientation orientation;
};

bool is_color_size(std::size_t bits) {
    return bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

/// A fourth byte counts even if it is not declared, as many writers forget to. A lone bit does not.
BitFields color_fields(std::size_t bits, bool declares_alpha) {
    if (bits > 16) return bits == 32 ? bgra8_fields : bgr8_fields;
    return bits == 16 && declares_alpha ? bgr5a1_fields : bgr5_fields;
}

/// What the extension area of a file of version 2 says of its alpha.
enum class AlphaKind : std::uint8_t { none = 0, to_ignore = 1, straight = 3, premultiplied = 4 };

AlphaKind alpha_kind_of(Bytes file) {
    constexpr std::string_view signature("TRUEVISION-XFILE.\0", 18);
    constexpr std::size_t footer_size = 26;
    constexpr std::size_t kind_at = 494;
    if (file.size() < footer_size || !text_of(file).ends_with(signature))
        return AlphaKind::straight;
    const auto area = load<std::uint32_t>(file.last(footer_size).data());
    if (area == 0 || !fits(area, kind_at + 1, file.size())) return AlphaKind::straight;
    return AlphaKind{file[area + kind_at]};
}

/// Calls `run(pixels, count, repeats)` for each packet, which may span rows. False if they end
/// before the image does.
template <class Run>
bool for_each_packet(const Tga& tga, Bytes data, Run run) {
    ByteReader in(data);
    for (std::size_t left = tga.pixel_count(); left > 0;) {
        const std::size_t packet = tga.run_length ? in.value<std::uint8_t>() : 0;
        const bool repeats = packet >= 0x80;
        const std::size_t count = tga.run_length ? std::min(packet % 0x80 + 1, left) : left;
        const Bytes pixels = in.raw((repeats ? 1 : count) * tga.pixel_size());
        if (!in.ok()) return false;
        run(pixels.data(), count, repeats);
        left -= count;
    }
    return true;
}

Palette read_palette(const Tga& tga, Bytes entries) {
    Palette palette = blank_palette();
    if (tga.first_index >= palette.size()) return palette;
    color_fields(tga.palette_bits, tga.declares_alpha)
        .unpack(entries.data(), std::min(tga.palette_size, palette.size() - tga.first_index),
                reinterpret_cast<std::uint8_t*>(&palette[tga.first_index]));
    return palette;
}

Image read_pixels(const Tga& tga, Bytes entries, Bytes data) {
    const BitFields fields = color_fields(tga.bits, tga.declares_alpha);
    SampleLayout samples = {ColorModel::grey, static_cast<std::uint32_t>(tga.pixel_size())};
    if (tga.kind == Kind::palette)
        samples = {ColorModel::palette, 1, Depth::u8, read_palette(tga, entries)};

    Image image(tga.width, tga.height, Depth::u8);
    std::uint8_t* out = image.row(0);
    for_each_packet(tga, data, [&](const std::uint8_t* pixels, std::size_t count, bool repeats) {
        const std::size_t stored = repeats ? 1 : count;
        if (tga.kind == Kind::color) {
            fields.unpack(pixels, stored, out);
        } else {
            samples.to_rgba(pixels, stored, out);
        }
        for (std::size_t x = stored; x < count; ++x) std::memcpy(out + 4 * x, out, 4);
        out += 4 * count;
    });
    return image;
}

Result<ImageHeader> read_header(Bytes head) {
    const Tga tga(head);
    if (tga.kind == Kind::palette && tga.bits != 8) {
        return errors.unsupported("has indices of 16 bits; save it without a palette");
    }
    return ImageHeader{tga.width, tga.height, Depth::u8, tga.run_length ? 64U : 1U};
}

Result<DecodedImage> decode(Bytes file, const DecodeOptions& options) {
    const Tga tga(file);
    ByteReader in(file);
    in.raw(header_size + tga.id_size);
    const Bytes entries =
        in.raw(tga.has_palette ? tga.palette_size * ((tga.palette_bits + 7) / 8) : 0);
    if (!for_each_packet(tga, in.rest(), [](const std::uint8_t*, std::size_t, bool) {})) {
        return errors.truncated("it holds fewer pixels than it says");
    }
    Image image = read_pixels(tga, entries, in.rest());

    const AlphaKind alpha = alpha_kind_of(file);
    const bool has_one_bit = tga.kind == Kind::color && tga.bits == 16;
    if (!tga.declares_alpha || has_one_bit || alpha <= AlphaKind::to_ignore)
        ignore_blank_alpha(image);
    StoredImage stored = {std::move(image), tga.orientation};
    if (alpha == AlphaKind::premultiplied) stored.alpha = StoredAlpha::premultiplied;
    return finish_image(std::move(stored), options);
}

} // namespace

const ImageReader tga_reader = {read_header, decode};

bool looks_like_tga(Bytes head) {
    if (head.size() < header_size || head[1] > 1) return false;
    const Tga tga(head);
    const bool is_narrow = tga.bits == 8 || tga.bits == 16;
    switch (tga.kind) {
    case Kind::palette: return is_narrow && tga.has_palette && is_color_size(tga.palette_bits);
    case Kind::color: return is_color_size(tga.bits);
    case Kind::grey: return is_narrow;
    }
    return false;
}

} // namespace galley
