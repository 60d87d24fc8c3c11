#include "processors/texture/images/isolated_readers.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>

#include "processors/texture/images/tiff_directory.h"

#include <array>

namespace galley {
namespace {

/// Some of their codecs have no floor. Only a blank picture of a great size falls below this one.
constexpr std::uint32_t most_pixels_per_byte = 1U << 16;

Result<DecodedImage> await_worker(Bytes /*file*/, const DecodeOptions& /*options*/) {
    return Error{ErrorCode::pending, "TIFF and OpenEXR images are read only in galley-worker"};
}

IsolatedDecoders provided = {await_worker, await_worker};

std::uint32_t saturated(std::uint64_t value) {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(value, UINT32_MAX));
}

Result<ImageHeader> read_tiff_header(Bytes head) {
    constexpr std::uint64_t float_format = 3;
    const std::optional<TiffDirectory> directory = TiffDirectory::open(head);
    if (!directory) return tiff_errors.short_header();
    const auto value = [&](TiffTag tag, std::uint32_t fallback) {
        return saturated(directory->value(tag).value_or(fallback));
    };
    // The bits of several samples lie apart from the directory, and may be out of sight.
    const std::uint32_t samples = std::min(value(TiffTag::samples_per_pixel, 1), 0xFFFFU);
    const std::uint32_t bits = std::min(value(TiffTag::bits_per_sample, samples > 1 ? 16 : 1), 64U);
    const Depth depth = value(TiffTag::sample_format, 1) == float_format ? Depth::f32
                        : bits > 8                                       ? Depth::u16
                                                                         : Depth::u8;
    // One strip may hold the whole picture, and a turned picture is copied.
    const std::uint32_t scratch =
        std::max(samples * ((bits + 7) / 8), 4 * static_cast<std::uint32_t>(depth));
    return ImageHeader{value(TiffTag::width, 0), value(TiffTag::height, 0), depth,
                       most_pixels_per_byte, scratch};
}

std::string_view take_name(ByteReader& in) {
    const std::string_view name = text_of(in.raw(text_of(in.rest()).find('\0')));
    in.raw(1);
    return name;
}

/// After the version come attributes, each a name, a type, a size and a value.
Result<ImageHeader> read_exr_header(Bytes head) {
    ByteReader in(head);
    in.raw(8);
    for (std::string_view name = take_name(in); !name.empty(); name = take_name(in)) {
        take_name(in);
        const Bytes value = in.raw(in.value<std::uint32_t>());
        if (name != "dataWindow" || value.size() != 16) continue;
        const auto [left, top, right, bottom] = load<std::array<std::int32_t, 4>>(value.data());
        const auto extent = [](std::int64_t first, std::int64_t last) {
            return last < first ? 0 : saturated(static_cast<std::uint64_t>(last - first + 1));
        };
        return ImageHeader{extent(left, right), extent(top, bottom), Depth::f32,
                           most_pixels_per_byte, 8};
    }
    return in.ok() ? exr_errors.damaged("it has no data window") : exr_errors.short_header();
}

template <auto IsolatedDecoders::* Decoder>
Result<DecodedImage> decode(Bytes file, const DecodeOptions& options) {
    return (provided.*Decoder)(file, options);
}

/// OpenEXR picks the code of its lossy DWA decoder by these, and does not promise that all round
/// alike. It asks the CPU itself, as this does, and not the C library.
std::string_view dwa_cpu_class() {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx")) return "SSE2";
    return __builtin_cpu_supports("f16c") ? "AVX with F16C" : "AVX";
#elif defined(__aarch64__)
    return "NEON";
#else
    return "plain C";
#endif
}

} // namespace

const ImageReader exr_reader = {read_exr_header, decode<&IsolatedDecoders::exr>};
const ImageReader tiff_reader = {read_tiff_header, decode<&IsolatedDecoders::tiff>};

void provide_decoders(const IsolatedDecoders& decoders) {
    provided = decoders;
}

std::string isolated_libraries() {
    return concat(GALLEY_ISOLATED_LIBRARIES, " on ", dwa_cpu_class());
}

} // namespace galley
