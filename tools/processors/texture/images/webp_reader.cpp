// Only libwebp's decoder is linked, which is small and knows nothing of animations. A frame of one
// holds the same chunks as a still picture, though, so it is enough to find the first.

#include "processors/texture/images/readers.h"

#include <webp/decode.h>

namespace galley {
namespace {

constexpr ImageErrors errors = {"WebP"};
constexpr std::size_t riff_header_size = 12;
constexpr std::size_t chunk_header_size = 8;

/// A picture that libwebp decodes, and where it lies on the canvas.
struct Frame {
    Bytes stream;
    std::uint32_t x = 0;
    std::uint32_t y = 0;
};

Result<WebPBitstreamFeatures> read_features(Bytes head) {
    WebPBitstreamFeatures features = {};
    const VP8StatusCode status = WebPGetFeatures(head.data(), head.size(), &features);
    if (status == VP8_STATUS_NOT_ENOUGH_DATA) return errors.short_header();
    if (status != VP8_STATUS_OK) return errors.damaged("its header makes no sense");
    return features;
}

Result<Frame> first_frame(Bytes file) {
    constexpr std::size_t frame_header_size = 16;
    for (std::size_t at = riff_header_size; fits(at, chunk_header_size, file.size());) {
        const std::string_view type = text_of(file.subspan(at, 4));
        const std::size_t size = load<std::uint32_t>(&file[at + 4]);
        at += chunk_header_size;
        if (type == "ANMF" && size > frame_header_size && fits(at, size, file.size())) {
            const auto place = [&](std::size_t field) {
                return 2 * (load<std::uint32_t>(&file[at + field]) & 0xFF'FFFF);
            };
            return Frame{file.subspan(at, size).subspan(frame_header_size), place(0), place(3)};
        }
        at += size + size % 2;
    }
    return errors.damaged("its animation has no frame");
}

Result<ImageHeader> read_header(Bytes head) {
    GALLEY_LET(const WebPBitstreamFeatures features, read_features(head));
    // A lossless picture of one colour takes some 30 bytes at any size, so only the limit of 16383
    // a side bounds it. The canvas of an animation has no such limit.
    constexpr int lossless = 2;
    return ImageHeader{.width = static_cast<std::uint32_t>(features.width),
                       .height = static_cast<std::uint32_t>(features.height),
                       .pixels_per_byte = features.format == lossless ? 1U << 24 : 1U << 16,
                       .scratch_per_pixel = 5};
}

Result<DecodedImage> decode(Bytes file, const DecodeOptions& /*options*/) {
    GALLEY_LET(const WebPBitstreamFeatures features, read_features(file));
    if (const std::size_t size = load<std::uint32_t>(&file[4]);
        !fits(chunk_header_size, size, file.size())) {
        return errors.truncated("it has ", file.size(), " of ", chunk_header_size + size, " bytes");
    }
    const bool animated = features.has_animation != 0;
    GALLEY_LET(const Frame frame, animated ? first_frame(file) : Result<Frame>(Frame{file}));

    int width = 0;
    int height = 0;
    if (WebPGetInfo(frame.stream.data(), frame.stream.size(), &width, &height) == 0 ||
        static_cast<int>(frame.x) + width > features.width ||
        static_cast<int>(frame.y) + height > features.height) {
        return errors.damaged("it has no picture that fits its canvas");
    }
    DecodedImage decoded = {Image(static_cast<std::uint32_t>(features.width),
                                  static_cast<std::uint32_t>(features.height), Depth::u8)};
    const std::span<std::uint8_t> canvas = decoded.image.channels<std::uint8_t>();
    if (animated) {
        std::ranges::fill(canvas, 0);
        decoded.warnings = {image_warning("only the first frame of the animation is used")};
    }
    const std::size_t stride = decoded.image.row_size();
    const std::span<std::uint8_t> out = canvas.subspan(frame.y * stride + 4 * frame.x);
    if (WebPDecodeRGBAInto(frame.stream.data(), frame.stream.size(), out.data(), out.size(),
                           static_cast<int>(stride)) == nullptr) {
        return errors.damaged("its pixels do not decode");
    }
    return decoded;
}

} // namespace

const ImageReader webp_reader = {read_header, decode};

std::string webp_library() {
    const int version = WebPGetDecoderVersion();
    return concat("libwebp ", version >> 16, '.', version >> 8 & 0xFF, '.', version & 0xFF);
}

} // namespace galley
