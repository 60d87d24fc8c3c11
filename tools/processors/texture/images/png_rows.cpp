// Three of the filters predict a pixel from the one to its left, so a row is one long chain of
// dependencies. A whole pixel goes through it at once, one byte in each 16-bit lane, and the left
// pixel stays in its register. Lanes past the pixel's size hold junk that the next store covers.

#include "processors/texture/images/png_rows.h"

#include <hwy/highway.h>

namespace galley {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Lanes = hn::FixedTag<std::int16_t, 8>;
using Pixel = hn::Vec<Lanes>;

Pixel load_pixel(const std::uint8_t* from) {
    return hn::PromoteTo(Lanes(), hn::LoadU(hn::Rebind<std::uint8_t, Lanes>(), from));
}

/// `predict(left, above, above_left)` gives what the encoder subtracted.
template <class Predict>
void unfilter(const std::uint8_t* filtered, const std::uint8_t* above, std::size_t size,
              std::size_t step, std::uint8_t* out, Predict predict) {
    const hn::Repartition<std::uint8_t, Lanes> bytes;
    const hn::Rebind<std::uint8_t, Lanes> narrow;
    Pixel left = hn::Zero(Lanes());
    Pixel up_left = left;
    for (std::size_t at = 0; at < size; at += step) {
        const Pixel up = load_pixel(above + at);
        // Adding as bytes wraps round and leaves the upper halves zero.
        left = hn::BitCast(Lanes(), hn::Add(hn::BitCast(bytes, load_pixel(filtered + at)),
                                            hn::BitCast(bytes, predict(left, up, up_left))));
        hn::StoreU(hn::DemoteTo(narrow, left), narrow, out + at);
        up_left = up;
    }
}

void unfilter_up(const std::uint8_t* filtered, const std::uint8_t* above, std::size_t size,
                 std::uint8_t* out) {
    const hn::FixedTag<std::uint8_t, 16> bytes;
    for (std::size_t at = 0; at < size; at += 16) {
        hn::StoreU(hn::Add(hn::LoadU(bytes, filtered + at), hn::LoadU(bytes, above + at)), bytes,
                   out + at);
    }
}

/// Whichever neighbour is nearest to `left + up - up_left`; of equals, the first.
HWY_INLINE Pixel paeth(Pixel left, Pixel up, Pixel up_left) {
    const auto distance = [](Pixel a, Pixel b) { return hn::Max(hn::Sub(a, b), hn::Sub(b, a)); };
    const Pixel to_left = distance(up, up_left);
    const Pixel to_up = distance(left, up_left);
    const Pixel to_up_left = distance(left, hn::Sub(hn::Add(up_left, up_left), up));
    const Pixel other = hn::IfThenElse(hn::Gt(to_up, to_up_left), up_left, up);
    return hn::IfThenElse(hn::Gt(to_left, hn::Min(to_up, to_up_left)), other, left);
}

template <std::uint32_t Bits>
std::uint16_t sample_at(const std::uint8_t* row, std::size_t index) {
    if constexpr (Bits == 16) {
        return load_big_endian<std::uint16_t>(row + 2 * index);
    } else {
        const std::size_t bit = index * Bits;
        return (row[bit / 8] >> (8 - Bits - bit % 8)) & ((1U << Bits) - 1);
    }
}

/// The way for any file. `Channel` is the integer of one channel of the result.
template <std::uint32_t Bits, class Channel>
void expand(const PngPixels& pixels, const std::uint8_t* row, std::uint32_t count,
            std::uint32_t spacing, std::uint8_t* out) {
    using Rgba = std::array<Channel, 4>;
    constexpr std::uint32_t most = (1U << Bits) - 1;
    const auto scaled = [](std::uint32_t sample) {
        constexpr std::uint32_t full = (1U << 8 * sizeof(Channel)) - 1;
        return static_cast<Channel>(full % most == 0 ? sample * (full / most)
                                                     : (sample * full + most / 2) / most);
    };
    const std::size_t samples = pixels.samples_per_pixel();
    const bool has_alpha = samples % 2 == 0;
    const std::size_t next = samples >= 3 ? 1 : 0;
    for (std::size_t x = 0; x < count; ++x, out += spacing * sizeof(Rgba)) {
        const std::size_t first = x * samples;
        const std::array color = {sample_at<Bits>(row, first), sample_at<Bits>(row, first + next),
                                  sample_at<Bits>(row, first + 2 * next)};
        const std::uint32_t keyed = pixels.key == color ? 0 : most;
        const std::uint32_t alpha = has_alpha ? sample_at<Bits>(row, first + samples - 1) : keyed;
        store(out, Rgba{scaled(color[0]), scaled(color[1]), scaled(color[2]), scaled(alpha)});
    }
}

/// The way for samples of up to 8 bits.
template <std::uint32_t Bits>
void expand_narrow(const PngPixels& pixels, const std::uint8_t* row, std::uint32_t count,
                   std::uint32_t spacing, std::uint8_t* out) {
    const auto each = [&](auto pixel_at) {
        for (std::size_t x = 0; x < count; ++x) store(out + x * spacing * 4, pixel_at(x));
    };
    constexpr std::uint32_t opaque = 0xFF000000;
    const bool plain = Bits == 8 && !pixels.key;
    if (pixels.color == PngColor::palette) {
        each([&](std::size_t x) { return pixels.palette[sample_at<Bits>(row, x)]; });
    } else if (plain && pixels.color == PngColor::rgba) {
        each([&](std::size_t x) { return load<std::uint32_t>(row + 4 * x); });
    } else if (plain && pixels.color == PngColor::rgb) {
        each([&](std::size_t x) { return load<std::uint32_t>(row + 3 * x) | opaque; });
    } else if (plain && pixels.color == PngColor::grey) {
        each([&](std::size_t x) { return row[x] * 0x010101U | opaque; });
    } else {
        expand<Bits, std::uint8_t>(pixels, row, count, spacing, out);
    }
}

} // namespace

std::uint32_t PngPixels::samples_per_pixel() const {
    switch (color) {
    case PngColor::grey_alpha: return 2;
    case PngColor::rgb: return 3;
    case PngColor::rgba: return 4;
    default: return 1;
    }
}

bool unfilter_png_row(std::uint8_t filter, const std::uint8_t* filtered, const std::uint8_t* above,
                      std::size_t size, std::size_t step, std::uint8_t* out) {
    const auto by = [&](auto predict) { unfilter(filtered, above, size, step, out, predict); };
    switch (filter) {
    case 0: std::memmove(out, filtered, size); break;
    case 1: by([](Pixel left, Pixel, Pixel) { return left; }); break;
    case 2: unfilter_up(filtered, above, size, out); break;
    case 3:
        by([](Pixel left, Pixel up, Pixel) { return hn::ShiftRight<1>(hn::Add(left, up)); });
        break;
    case 4: by([](Pixel left, Pixel up, Pixel up_left) { return paeth(left, up, up_left); }); break;
    default: return false;
    }
    return true;
}

void expand_png_row(const PngPixels& pixels, const std::uint8_t* row, std::uint32_t count,
                    Depth depth, std::uint32_t spacing, std::uint8_t* out) {
    if (depth == Depth::u16) return expand<16, std::uint16_t>(pixels, row, count, spacing, out);
    switch (pixels.bits) {
    case 1: return expand_narrow<1>(pixels, row, count, spacing, out);
    case 2: return expand_narrow<2>(pixels, row, count, spacing, out);
    case 4: return expand_narrow<4>(pixels, row, count, spacing, out);
    case 8: return expand_narrow<8>(pixels, row, count, spacing, out);
    default: return expand<16, std::uint8_t>(pixels, row, count, spacing, out);
    }
}

} // namespace galley
