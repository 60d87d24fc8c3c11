#include "processors/texture/texture_fidelity.h"

#include "processors/texture/pixels.h"
#include "processors/texture/texture_encoding.h"

#include <cmath>

namespace galley {
namespace {

/// Floats are pressed into a range, or the error of a sun would hide that of all the rest.
template <class Channel>
double comparable(Channel value) {
    const double number = to_fraction(value);
    return std::is_floating_point_v<Channel> ? number / (1 + std::abs(number)) : number;
}

/// Over the first `channels` of each pixel.
double squared_error(const Image& first, const Image& second, std::uint32_t channels) {
    return visit_depth(first.depth(), [&]<class Channel>(Channel) {
        const std::span<const Channel> left = first.channels<Channel>();
        const std::span<const Channel> right = second.channels<Channel>();
        double sum = 0;
        for (std::size_t pixel = 0; pixel < left.size(); pixel += 4) {
            for (std::size_t at = pixel; at < pixel + channels; ++at) {
                const double error = comparable(left[at]) - comparable(right[at]);
                sum += error * error;
            }
        }
        return sum;
    });
}

} // namespace

Result<double> measure_psnr(const TextureView& texture, const TextureView& reference,
                            JobSystem& jobs, ToolRunner& tools) {
    const TextureShape& shape = texture.shape();
    TextureShape wanted = reference.shape();
    wanted.format = shape.format;
    if (shape != wanted || depth_of(shape.format) != depth_of(reference.format()))
        return Error{ErrorCode::invalid, "the texture was not cooked from these pixels"};

    std::uint32_t channels = channel_count(reference.format());
    bool translucent = false;
    double sum = 0;
    for (std::uint32_t slice = 0; slice < shape.slice_count(); ++slice) {
        GALLEY_LET(const Image decoded, decode_slice(texture.slice(0, slice), shape, 0, tools));
        GALLEY_LET(const Image source,
                   decode_slice(reference.slice(0, slice), reference.shape(), 0, tools));
        translucent |= survey(source, jobs).translucent;
        sum += squared_error(source, decoded, channels);
    }
    if (channels == 4 && !translucent) channels = 3; // full alpha would flatter the figure
    const double count = 1.0 * shape.width * shape.height * shape.slice_count() * channels;
    return sum == 0 ? std::numeric_limits<double>::infinity() : 10 * std::log10(count / sum);
}

} // namespace galley
