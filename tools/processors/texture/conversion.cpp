#include "processors/texture/conversion.h"

#include "processors/texture/images/srgb.h"
#include "processors/texture/pixels.h"

#include <hwy/highway.h>

#include <mutex>

namespace galley {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::FixedTag<float, 4> floats;
constexpr hn::RebindToSigned<decltype(floats)> integers;
using Pixel = hn::Vec<decltype(floats)>;

constexpr float least_normal_half = 0x1p-14F;
constexpr int bits_beyond_a_half = 13;

/// From 0.5 to 1, floats lie as far apart as the subnormal halves do. So the sum rounds as they
/// must, and its low bits are theirs.
Pixel as_subnormal_half(Pixel magnitude) {
    return hn::Add(magnitude, hn::Set(floats, 0.5F));
}

/// The lanes that no half can hold exactly.
auto finer_than_halves(Pixel pixel) {
    const Pixel magnitude = hn::Abs(pixel);
    const auto beyond = hn::ShiftLeft<32 - bits_beyond_a_half>(hn::BitCast(integers, pixel));
    const Pixel coarse = hn::Sub(as_subnormal_half(magnitude), hn::Set(floats, 0.5F));
    return hn::Or(
        hn::Or(hn::RebindMask(floats, hn::Ne(beyond, hn::Zero(integers))),
               hn::Gt(magnitude, hn::Set(floats, from_half(half_max)))),
        hn::And(hn::Lt(magnitude, hn::Set(floats, least_normal_half)), hn::Ne(coarse, magnitude)));
}

/// `to_half` of finite values, but for the sign.
auto half_magnitudes(Pixel pixel) {
    const auto number = [](std::int32_t value) { return hn::Set(integers, value); };
    constexpr std::int32_t rebias = (127 - 15) << 23;
    const Pixel magnitude = hn::Min(hn::Abs(pixel), hn::Set(floats, from_half(half_max)));
    const auto bits = hn::BitCast(integers, magnitude);
    const auto odd = hn::And(hn::ShiftRight<bits_beyond_a_half>(bits), number(1));
    const auto normal = hn::ShiftRight<bits_beyond_a_half>(
        hn::Add(hn::Add(bits, odd), number((1 << (bits_beyond_a_half - 1)) - 1 - rebias)));
    const auto subnormal =
        hn::And(hn::BitCast(integers, as_subnormal_half(magnitude)), number(0x7FF));
    const auto is_small = hn::Lt(magnitude, hn::Set(floats, least_normal_half));
    return hn::IfThenElse(hn::RebindMask(integers, is_small), subnormal, normal);
}

/// `source` with `color` applied to red, green and blue, and `alpha` to alpha.
template <class From, class Color, class Alpha>
Image mapped(const Image& source, JobSystem& jobs, Color color, Alpha alpha) {
    using To = decltype(color(From{}));
    Image result(source.width(), source.height(), static_cast<Depth>(sizeof(To)));
    const std::span<const From> in = source.channels<From>();
    const std::span<To> out = result.channels<To>();
    jobs.parallel_for(in.size(), 1U << 17, [&](std::size_t begin, std::size_t end) {
        for (std::size_t at = begin; at < end; at += 4) {
            for (std::size_t channel = at; channel < at + 3; ++channel)
                out[channel] = color(in[channel]);
            out[at + 3] = alpha(in[at + 3]);
        }
    });
    return result;
}

Image light_of(const Image& image, JobSystem& jobs) {
    if (image.depth() == Depth::u8) {
        return mapped<std::uint8_t>(
            image, jobs, [](std::uint8_t code) { return srgb_to_linear(code); },
            to_fraction<std::uint8_t>);
    }
    const std::span<const float> table = srgb16_to_linear();
    return mapped<std::uint16_t>(
        image, jobs, [&](std::uint16_t code) { return table[code]; }, to_fraction<std::uint16_t>);
}

Image srgb_of(const Image& image, JobSystem& jobs) {
    return mapped<float>(
        image, jobs, [](float light) { return linear_to_srgb(std::clamp(light, 0.0F, 1.0F)); },
        from_fraction<std::uint8_t>);
}

} // namespace

Image convert(Image image, Depth depth, Transfer transfer, JobSystem& jobs) {
    if (transfer == Transfer::srgb && image.depth() != depth) {
        if (depth == Depth::f32) return light_of(image, jobs);
        if (depth == Depth::u8 && image.depth() == Depth::f32) return srgb_of(image, jobs);
    }
    return with_depth(std::move(image), depth);
}

void to_halves(Bytes pixels, std::span<Half> halves) {
    constexpr hn::Rebind<std::int16_t, decltype(floats)> narrow;
    const auto* values = reinterpret_cast<const float*>(pixels.data());
    for (std::size_t at = 0; at < halves.size(); at += 4) {
        const Pixel pixel = hn::LoadU(floats, values + at);
        const auto sign = hn::ShiftLeft<15>(hn::ShiftRight<31>(hn::BitCast(integers, pixel)));
        hn::StoreU(hn::DemoteTo(narrow, hn::Or(sign, half_magnitudes(pixel))), narrow,
                   reinterpret_cast<std::int16_t*>(&halves[at]));
    }
}

void widen_range(ValueRange& range, const Image& image, JobSystem& jobs) {
    if (image.depth() != Depth::f32) return;
    const std::span<const float> values = image.channels<float>();
    std::mutex mutex;
    jobs.parallel_for(values.size(), 1U << 17, [&](std::size_t begin, std::size_t end) {
        Pixel least = hn::Zero(floats);
        Pixel most = least;
        auto finer = hn::MaskFalse(floats);
        for (std::size_t at = begin; at < end; at += 4) {
            const Pixel color =
                hn::IfThenElseZero(hn::FirstN(floats, 3), hn::LoadU(floats, &values[at]));
            least = hn::Min(least, color);
            most = hn::Max(most, color);
            finer = hn::Or(finer, finer_than_halves(color));
        }
        const ValueRange own = {hn::ReduceMin(floats, least), hn::ReduceMax(floats, most),
                                hn::AllFalse(floats, finer)};
        const std::scoped_lock lock(mutex);
        range = {std::min(range.least, own.least), std::max(range.most, own.most),
                 range.halves && own.halves};
    });
}

} // namespace galley
