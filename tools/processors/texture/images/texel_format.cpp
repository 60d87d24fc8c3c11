#include "processors/texture/images/texel_format.h"

#include "processors/texture/blocks/bc1.h"
#include "processors/texture/blocks/bc4.h"
#include "processors/texture/blocks/bc6h.h"
#include "processors/texture/blocks/bc7.h"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace galley {
namespace {

using enum TexelCoding;

/// A format's numbers in one API; 0 where it has none.
struct Numbers {
    std::uint32_t linear = 0;
    std::uint32_t srgb = 0;
    std::uint32_t typeless = 0;
};

struct KnownFormat {
    TexelFormat texels;
    Numbers vulkan;
    Numbers dxgi = {};
    std::optional<PixelFormat> cooked = {};
};

/// `count` channels of `bits` each, red lowest.
constexpr TexelFormat unorm(std::uint32_t count, std::uint32_t bits) {
    BitFields layout = {count * bits / 8};
    const std::uint64_t red = (std::uint64_t{1} << bits) - 1;
    for (std::uint32_t at = 0; at < count; ++at) layout.masks[at] = red << at * bits;
    if (count == 1) layout.masks = {red, red, red};
    return TexelFormat::of(layout);
}

constexpr TexelFormat snorm(std::uint32_t count, std::uint32_t bits) {
    TexelFormat format = unorm(count, bits);
    format.fields.is_signed = true;
    return format;
}

constexpr TexelFormat packed(std::uint32_t bytes, std::array<std::uint64_t, 4> masks) {
    return TexelFormat::of({bytes, masks});
}

constexpr KnownFormat known_formats[] = {
    {unorm(1, 8), {9, 15}, {61, 0, 60}, PixelFormat::r8},
    {unorm(2, 8), {16, 22}, {49, 0, 48}, PixelFormat::rg8},
    {unorm(3, 8), {23, 29}},
    {unorm(4, 8), {37, 43}, {28, 29, 27}, PixelFormat::rgba8},
    {unorm(4, 8), {51, 57}},
    {unorm(1, 16), {70}, {56}, PixelFormat::r16},
    {unorm(2, 16), {77}, {35}},
    {unorm(3, 16), {84}},
    {unorm(4, 16), {91}, {11}},
    {snorm(1, 8), {10}, {63}},
    {snorm(2, 8), {17}, {51}},
    {snorm(3, 8), {24}},
    {snorm(4, 8), {38}, {31}},
    {snorm(1, 16), {71}, {58}},
    {snorm(2, 16), {78}, {37}},
    {snorm(3, 16), {85}},
    {snorm(4, 16), {92}, {13}},
    {TexelFormat::of(bgr8_fields), {30, 36}},
    {TexelFormat::of(bgra8_fields), {44, 50}, {87, 91, 90}},
    {TexelFormat::of(bgr5a1_fields), {8}, {86}},
    {packed(4, {0xFF'0000, 0xFF00, 0xFF}), {}, {88, 93, 92}},
    {packed(1, {0, 0, 0, 0xFF}), {1'000'470'001}, {65}},
    {packed(2, {0xF000, 0xF00, 0xF0, 0xF}), {2}},
    {packed(2, {0xF0, 0xF00, 0xF000, 0xF}), {3}},
    {packed(2, {0xF00, 0xF0, 0xF, 0xF000}), {1'000'340'000}, {115}},
    {packed(2, {0xF800, 0x7E0, 0x1F}), {4}, {85}},
    {packed(2, {0x1F, 0x7E0, 0xF800}), {5}},
    {packed(2, {0xF800, 0x7C0, 0x3E, 1}), {6}},
    {packed(2, {0x3E, 0x7C0, 0xF800, 1}), {7}},
    {packed(4, {0x3FF0'0000, 0xF'FC00, 0x3FF, 0xC000'0000}), {58}},
    {packed(4, {0x3FF, 0xF'FC00, 0x3FF0'0000, 0xC000'0000}), {64}, {24, 0, 23}},
    {{halves, 2}, {76}, {54}},
    {{halves, 4}, {83}, {34}},
    {{halves, 6}, {90}},
    {{halves, 8}, {97}, {10}, PixelFormat::rgba16f},
    {{floats, 4}, {100}, {41}},
    {{floats, 8}, {103}, {16}},
    {{floats, 12}, {106}, {6}},
    {{floats, 16}, {109}, {2}},
    {{small_floats, 4}, {122}, {26}},
    {{shared_exponent, 4}, {123}, {67}},
    {{bc1_opaque, 8, 4}, {131, 132}},
    {{bc1, 8, 4}, {133, 134}, {71, 72, 70}, PixelFormat::bc1},
    {{bc2, 16, 4}, {135, 136}, {74, 75, 73}},
    {{bc3, 16, 4}, {137, 138}, {77, 78, 76}, PixelFormat::bc3},
    {{bc4, 8, 4}, {139}, {80, 0, 79}, PixelFormat::bc4},
    {{bc4_signed, 8, 4}, {140}, {81}},
    {{bc5, 16, 4}, {141}, {83, 0, 82}, PixelFormat::bc5},
    {{bc5_signed, 16, 4}, {142}, {84}},
    {{bc6h, 16, 4}, {143}, {95, 0, 94}, PixelFormat::bc6h},
    {{bc6h_signed, 16, 4}, {144}, {96}},
    {{bc7, 16, 4}, {145, 146}, {98, 99, 97}, PixelFormat::bc7},
    {{astc, 16, 4}, {157, 158}, {134, 135, 133}, PixelFormat::astc4x4},
    {{astc, 16, 6}, {165, 166}, {150, 151, 149}, PixelFormat::astc6x6},
    {{astc, 16, 8}, {171, 172}, {162, 163, 161}, PixelFormat::astc8x8},
};

std::optional<NamedFormat> format_numbered(Numbers KnownFormat::* api, std::uint32_t number) {
    if (number == 0) return {};
    for (const KnownFormat& known : known_formats) {
        const auto [linear, srgb, typeless] = known.*api;
        if (number == linear || number == srgb || number == typeless) {
            return NamedFormat{known.texels, number == srgb};
        }
    }
    return {};
}

using Floats = std::array<float, 4>;

/// From one to four channels, each a `Stored`.
template <class Stored>
Floats plain_floats(const std::uint8_t* texel, std::uint32_t bytes) {
    Floats pixel = {0, 0, 0, 1};
    for (std::size_t at = 0; at < bytes / sizeof(Stored); ++at) {
        const auto value = load<Stored>(texel + at * sizeof(Stored));
        if constexpr (std::is_same_v<Stored, Half>) {
            pixel[at] = from_half(value);
        } else {
            pixel[at] = value;
        }
    }
    return bytes == sizeof(Stored) ? Floats{pixel[0], pixel[0], pixel[0], 1} : pixel;
}

/// Each is a half without its sign and its lowest bits.
Floats unpack_small_floats(const std::uint8_t* texel, std::uint32_t /*bytes*/) {
    const auto bits = load<std::uint32_t>(texel);
    const auto half = [](std::uint32_t value) { return from_half(static_cast<Half>(value)); };
    return {half((bits & 0x7FF) << 4), half((bits >> 11 & 0x7FF) << 4), half(bits >> 22 << 5), 1};
}

Floats unpack_shared_exponent(const std::uint8_t* texel, std::uint32_t /*bytes*/) {
    const auto bits = load<std::uint32_t>(texel);
    const float unit = std::ldexp(1.0F, static_cast<int>(bits >> 27) - 15 - 9);
    const auto channel = [&](int shift) {
        return static_cast<float>(bits >> shift & 0x1FF) * unit;
    };
    return {channel(0), channel(9), channel(18), 1};
}

template <auto Unpack>
void unpack_each(Bytes texels, std::uint32_t bytes, Image& image) {
    std::uint8_t* out = image.row(0);
    for (std::size_t at = 0; at < texels.size(); at += bytes, out += sizeof(Floats)) {
        store(out, Unpack(&texels[at], bytes));
    }
}

/// A row of blocks at a time, so that the halves take little memory.
void decode_bc6h_floats(Bytes blocks, Bc6hRange range, Image& image) {
    const std::size_t row_size = bc6h_size(image.width(), 4);
    std::vector<Half> strip;
    auto out = image.channels<float>().begin();
    for (std::uint32_t y = 0; y < image.height(); y += 4) {
        const std::uint32_t rows = std::min(image.height() - y, 4U);
        strip.resize(std::size_t{image.width()} * rows * 4);
        decode_bc6h(blocks.subspan(y / 4 * row_size, row_size), image.width(), rows, strip, range);
        out = std::ranges::transform(strip, out, from_half).out;
    }
}

void spread_red(std::span<std::uint8_t> rgba) {
    for (std::size_t at = 0; at < rgba.size(); at += 4) rgba[at + 1] = rgba[at + 2] = rgba[at];
}

} // namespace

Depth TexelFormat::depth() const {
    switch (coding) {
    case TexelCoding::fields: return fields.depth();
    case halves:
    case floats:
    case small_floats:
    case shared_exponent:
    case bc6h:
    case bc6h_signed: return Depth::f32;
    default: return Depth::u8;
    }
}

std::optional<PixelFormat> TexelFormat::cooked() const {
    const auto* known = std::ranges::find(known_formats, *this, &KnownFormat::texels);
    return known == std::end(known_formats) ? std::nullopt : known->cooked;
}

std::optional<NamedFormat> format_from_vulkan(std::uint32_t number) {
    return format_numbered(&KnownFormat::vulkan, number);
}

std::optional<NamedFormat> format_from_dxgi(std::uint32_t number) {
    return format_numbered(&KnownFormat::dxgi, number);
}

std::uint32_t dxgi_number(PixelFormat format, bool srgb) {
    const KnownFormat* known =
        std::ranges::find(known_formats, std::optional(format), &KnownFormat::cooked);
    assert(known != std::ranges::end(known_formats));
    return srgb ? known->dxgi.srgb : known->dxgi.linear;
}

std::optional<Image> decode_texels(const TexelFormat& format, Bytes texels, std::uint32_t width,
                                   std::uint32_t height) {
    Image image(width, height, format.depth());
    const std::span<std::uint8_t> rgba = image.channels<std::uint8_t>();
    const std::uint32_t bytes = format.bytes;
    switch (format.coding) {
    case fields: format.fields.unpack(texels.data(), texels.size() / bytes, image.row(0)); break;
    case halves: unpack_each<plain_floats<Half>>(texels, bytes, image); break;
    case floats: unpack_each<plain_floats<float>>(texels, bytes, image); break;
    case small_floats: unpack_each<unpack_small_floats>(texels, bytes, image); break;
    case shared_exponent: unpack_each<unpack_shared_exponent>(texels, bytes, image); break;
    case bc1: decode_bc1(texels, width, height, rgba); break;
    case bc1_opaque: decode_bc1_opaque(texels, width, height, rgba); break;
    case bc2: decode_bc2(texels, width, height, rgba); break;
    case bc3: decode_bc3(texels, width, height, rgba); break;
    case bc4: decode_bc4(texels, width, height, rgba); break;
    case bc4_signed: decode_bc4_signed(texels, width, height, rgba); break;
    case bc5: decode_bc5(texels, width, height, rgba); break;
    case bc5_signed: decode_bc5_signed(texels, width, height, rgba); break;
    case bc6h: decode_bc6h_floats(texels, Bc6hRange::unsigned_halves, image); break;
    case bc6h_signed: decode_bc6h_floats(texels, Bc6hRange::signed_halves, image); break;
    case bc7: decode_bc7(texels, width, height, rgba); break;
    case astc: return {};
    }
    if (format.coding == bc4 || format.coding == bc4_signed) spread_red(rgba);
    return image;
}

} // namespace galley
