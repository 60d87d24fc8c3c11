#include "processors/texture/images/stored_image.h"

#include "processors/texture/blocks/half.h"
#include "processors/texture/images/image_reader.h"
#include "processors/texture/images/samples.h"
#include "processors/texture/images/srgb.h"

#include <array>
#include <cmath>
#include <limits>

namespace galley {
namespace {

template <class Channel>
using Pixel = std::array<Channel, 4>;

/// In bands of rows, so that each cache line of the result is filled at once.
template <class Channel>
Image transposed(const Image& image) {
    constexpr std::size_t band = 16;
    constexpr std::size_t size = sizeof(Pixel<Channel>);
    Image result(image.height(), image.width(), image.depth());
    for (std::size_t first = 0; first < image.height(); first += band) {
        const std::size_t end = std::min<std::size_t>(first + band, image.height());
        for (std::size_t x = 0; x < image.width(); ++x) {
            for (std::size_t y = first; y < end; ++y) {
                std::memcpy(result.row(x) + y * size, image.row(y) + x * size, size);
            }
        }
    }
    return result;
}

template <class Channel>
void make_upright(Image& image, Orientation orientation) {
    if (orientation.transposed) image = transposed<Channel>(image);
    for (std::size_t y = 0; orientation.from_right && y < image.height(); ++y) {
        auto* row = reinterpret_cast<Pixel<Channel>*>(image.row(y));
        std::reverse(row, row + image.width());
    }
    Buffer spare(orientation.from_bottom ? image.row_size() : 0);
    for (std::size_t y = 0; orientation.from_bottom && y < image.height() / 2; ++y) {
        std::uint8_t* opposite = image.row(image.height() - 1 - y);
        std::memcpy(spare.data(), opposite, spare.size());
        std::memcpy(opposite, image.row(y), spare.size());
        std::memcpy(image.row(y), spare.data(), spare.size());
    }
}

/// Without a branch, so that compilers take a pixel at a time.
bool all_finite(std::span<const float> values) {
    Pixel<std::uint32_t> carries = {}; // an exponent of all ones carries into the top bit
    for (std::size_t at = 0; at < values.size(); at += 4) {
        for (std::size_t channel = 0; channel < 4; ++channel)
            carries[channel] |=
                (std::bit_cast<std::uint32_t>(values[at + channel]) & 0x7F80'0000) + 0x80'0000;
    }
    return (carries[0] | carries[1] | carries[2] | carries[3]) >> 31 == 0;
}

/// One such value would spread through every mip. Infinity becomes the most that a texture holds.
std::optional<Diagnostic> make_finite(Image& image) {
    const std::span<float> values = image.channels<float>();
    if (all_finite(values)) return {};
    std::size_t count = 0;
    std::size_t first = 0;
    for (std::size_t at = 0; at < values.size(); ++at) {
        if (std::isfinite(values[at])) continue;
        values[at] = std::isnan(values[at]) ? 0 : std::copysign(from_half(half_max), values[at]);
        if (count++ == 0) first = at / 4;
    }
    Diagnostic warning = image_warning(
        concat("the image has NaN or infinity in ", counted(count, "value"), ", first at pixel (",
               first % image.width(), ", ", first / image.width(), ')'));
    warning.notes = {"NaN was replaced by 0, and infinity by 65504 or -65504"};
    return warning;
}

/// Colour under an alpha of zero stays: it is light that covers nothing.
template <class Channel>
void divide_by_alpha(std::span<Channel> channels) {
    constexpr Channel most = std::numeric_limits<Channel>::max();
    for (std::size_t at = 0; at < channels.size(); at += 4) {
        const Channel alpha = channels[at + 3];
        if (alpha <= 0 || alpha >= full<Channel>) continue;
        for (Channel& color : channels.subspan(at, 3)) {
            if constexpr (std::is_integral_v<Channel>) {
                const std::uint32_t covered = std::min(color, alpha);
                color = static_cast<Channel>((covered * most + alpha / 2U) / alpha);
            } else {
                color = std::clamp(color / alpha, -most, most);
            }
        }
    }
}

void divide_light_by_alpha(std::span<std::uint8_t> channels) {
    for (std::size_t at = 0; at < channels.size(); at += 4) {
        if (channels[at + 3] == 0) continue;
        const float gain = 255.0F / static_cast<float>(channels[at + 3]);
        for (std::uint8_t& color : channels.subspan(at, 3)) {
            color = linear_to_srgb(std::min(srgb_to_linear(color) * gain, 1.0F));
        }
    }
}

} // namespace

DecodedImage finish_image(StoredImage stored, const DecodeOptions& options) {
    Image& image = stored.image;
    visit_depth(image.depth(), [&]<class Channel>(Channel) {
        make_upright<Channel>(image, stored.orientation);
        if constexpr (std::is_floating_point_v<Channel>) {
            if (auto warning = make_finite(image)) stored.warnings.push_back(*std::move(warning));
        }
        if (stored.alpha == StoredAlpha::straight || options.keep_premultiplied) return;
        if (stored.alpha == StoredAlpha::premultiplied_light && image.depth() == Depth::u8) {
            divide_light_by_alpha(image.channels<std::uint8_t>());
        } else {
            divide_by_alpha(image.channels<Channel>());
        }
    });
    if (image.depth() == Depth::u16 && options.deepest == Depth::u8) {
        image = with_depth(std::move(image), Depth::u8);
    }
    return {std::move(image), std::move(stored.warnings)};
}

} // namespace galley
