#include "processors/texture/texture_fidelity.h"

#include "processors/texture/pass_through.h"
#include "processors/texture/pixels.h"
#include "processors/texture/texture_cook.h"
#include "processors/texture/texture_encoding.h"

#include <cmath>

namespace galley {
namespace {

constexpr double exact = std::numeric_limits<double>::infinity();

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

Result<double> measure_psnr(Bytes payload, Bytes file, TextureSettings settings,
                            std::uint32_t side_limit, JobSystem& jobs, ToolRunner& tools) {
    if (TextureFile::recognizes(file)) {
        GALLEY_LET(const TextureFile stored, TextureFile::open(file, side_limit));
        if (pass_through(stored, settings)) return exact;
    }
    GALLEY_LET(const TextureView texture, TextureView::open(payload));
    settings.mips = false;
    GALLEY_LET(const TextureMips source, mips_of_file(file, settings, side_limit, jobs, tools));
    TextureShape shape = texture.shape();
    shape.mip_count = 1;
    if (shape != source.plan.shape)
        return Error{ErrorCode::invalid, "the texture was not cooked from this image"};

    // Alpha that is full throughout would flatter the figure.
    std::uint32_t channels = source.plan.channels;
    if (channels == 4 && std::ranges::none_of(source.slices, [&](const std::vector<Image>& mips) {
            return survey(mips.front(), jobs).translucent;
        })) {
        channels = 3;
    }
    double sum = 0;
    for (std::uint32_t slice = 0; slice < shape.slice_count(); ++slice) {
        GALLEY_LET(const Image decoded, decode_slice(texture.slice(0, slice), shape, 0, tools));
        sum += squared_error(source.slices[slice].front(), decoded, channels);
    }
    const double count = 1.0 * shape.width * shape.height * shape.slice_count() * channels;
    return sum == 0 ? exact : 10 * std::log10(count / sum);
}

} // namespace galley
