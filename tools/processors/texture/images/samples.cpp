#include "processors/texture/images/samples.h"

namespace galley {
namespace {

template <class Channel>
Channel product(Channel a, Channel b) {
    if constexpr (std::is_integral_v<Channel>) {
        return static_cast<Channel>((std::uint32_t{a} * b + full<Channel> / 2) / full<Channel>);
    } else {
        return a * b;
    }
}

template <class Channel>
void convert(const SampleLayout& layout, const std::uint8_t* samples, std::size_t count,
             std::uint8_t* out) {
    using Rgba = std::array<Channel, 4>;
    const std::size_t step = layout.per_pixel * sizeof(Channel);
    const std::size_t alpha_at = layout.has_alpha() ? color_count(layout.model) : 0;
    const auto sample = [&](std::size_t at) {
        return load<Channel>(samples + at * sizeof(Channel));
    };
    const auto inverse = [&](std::size_t at) {
        return static_cast<Channel>(full<Channel> - sample(at));
    };
    const auto grey = [](Channel level) { return Rgba{level, level, level, full<Channel>}; };
    const auto printed = [](auto paper) {
        return Rgba{product(paper(0), paper(3)), product(paper(1), paper(3)),
                    product(paper(2), paper(3)), full<Channel>};
    };
    const auto each = [&](auto color) {
        for (std::size_t x = 0; x < count; ++x, samples += step) {
            auto pixel = color();
            if (alpha_at != 0) pixel[3] = sample(alpha_at);
            store(out + x * sizeof pixel, pixel);
        }
    };
    switch (layout.model) {
    case ColorModel::grey: return each([&] { return grey(sample(0)); });
    case ColorModel::grey_ink: return each([&] { return grey(inverse(0)); });
    case ColorModel::rgb:
        return each([&] { return Rgba{sample(0), sample(1), sample(2), full<Channel>}; });
    case ColorModel::cmyk: return each([&] { return printed(inverse); });
    case ColorModel::cmyk_paper: return each([&] { return printed(sample); });
    case ColorModel::palette:
        if constexpr (sizeof(Channel) == 1) each([&] { return layout.palette[sample(0)]; });
    }
}

} // namespace

Palette blank_palette() {
    Palette palette;
    palette.fill({0, 0, 0, 255});
    return palette;
}

Palette grey_palette(std::uint32_t bits, std::uint8_t first, std::uint8_t last) {
    Palette palette = blank_palette();
    const int steps = (1 << bits) - 1;
    for (int index = 0; index <= steps; ++index) {
        const auto level = static_cast<std::uint8_t>(first + (last - first) * index / steps);
        palette[static_cast<std::size_t>(index)] = {level, level, level, 255};
    }
    return palette;
}

void unpack_samples(const std::uint8_t* packed, std::uint32_t bits, std::span<std::uint8_t> out) {
    for (std::size_t index = 0, bit = 0; index < out.size(); ++index, bit += bits) {
        const auto from_top = static_cast<std::uint8_t>(packed[bit / 8] << bit % 8);
        out[index] = static_cast<std::uint8_t>(from_top >> (8 - bits));
    }
}

std::uint32_t color_count(ColorModel model) {
    if (model == ColorModel::cmyk || model == ColorModel::cmyk_paper) return 4;
    return model == ColorModel::rgb ? 3 : 1;
}

void SampleLayout::to_rgba(const std::uint8_t* samples, std::size_t count,
                           std::uint8_t* out) const {
    visit_depth(depth,
                [&]<class Channel>(Channel) { convert<Channel>(*this, samples, count, out); });
}

void ignore_blank_alpha(Image& image) {
    const std::span<std::uint8_t> channels = image.channels<std::uint8_t>();
    for (std::size_t at = 3; at < channels.size(); at += 4) {
        if (channels[at] != 0) return;
    }
    for (std::size_t at = 3; at < channels.size(); at += 4) channels[at] = 255;
}

} // namespace galley
