#include "processors/texture/conversion.h"

#include "processors/texture/blocks/half.h"
#include "processors/texture/images/srgb.h"
#include "processors/texture/pixels.h"

#include <mutex>

namespace galley {
namespace {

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

void widen_range(ValueRange& range, const Image& image, JobSystem& jobs) {
    if (image.depth() != Depth::f32) return;
    const std::span<const float> values = image.channels<float>();
    std::mutex mutex;
    jobs.parallel_for(values.size(), 1U << 17, [&](std::size_t begin, std::size_t end) {
        ValueRange own;
        for (std::size_t at = begin; at < end; at += 4) {
            for (const float value : values.subspan(at, 3)) {
                own.least = std::min(own.least, value);
                own.most = std::max(own.most, value);
                own.halves = own.halves && from_half(to_half(value)) == value;
            }
        }
        const std::scoped_lock lock(mutex);
        range = {std::min(range.least, own.least), std::max(range.most, own.most),
                 range.halves && own.halves};
    });
}

} // namespace galley
