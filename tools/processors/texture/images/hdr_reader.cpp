// A pixel is three mantissas and the exponent that they share. Radiance itself adds half a step to
// each mantissa; like most programs we do not, so that 0 stays 0 and 1 stays 1.

#include <galley/core/byte_stream.h>

#include "processors/texture/images/readers.h"
#include "processors/texture/images/stored_image.h"

#include <array>
#include <charconv>
#include <cmath>

namespace galley {
namespace {

constexpr ImageErrors errors = {"Radiance HDR"};

using Rgbe = std::array<std::uint8_t, 4>;

struct Hdr {
    std::uint32_t width = 0; ///< of a scanline
    std::uint32_t height = 0;
    Orientation orientation = {};
    Bytes scanlines = {};
};

/// Half of a line such as `-Y 512 +X 1024`.
struct Axis {
    bool descends = false;
    char name = 0; ///< stays 0 if the text is no axis
    std::uint32_t count = 0;
};

Axis take_axis(std::string_view& text) {
    const auto skip_spaces = [&] {
        text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    };
    skip_spaces();
    if (text.size() < 2 || (text[0] != '-' && text[0] != '+')) return {};
    Axis axis = {text[0] == '-', text[1]};
    text.remove_prefix(2);
    skip_spaces();
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), axis.count);
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return error == std::errc() ? axis : Axis();
}

Result<Hdr> read_size(std::string_view line, Bytes scanlines) {
    std::string_view rest = line;
    const Axis outer = take_axis(rest);
    const Axis inner = take_axis(rest);
    const bool transposed = outer.name == 'X';
    const Axis x = transposed ? outer : inner;
    const Axis y = transposed ? inner : outer;
    if (x.name != 'X' || y.name != 'Y') {
        return errors.damaged('\'', printable(line.substr(0, 40)), "' is no size");
    }
    return Hdr{inner.count, outer.count, {x.descends, !y.descends, transposed}, scanlines};
}

/// Lines of text, an empty one, and the size.
Result<Hdr> read_lines(Bytes head) {
    std::string_view text = text_of(head);
    for (bool size_follows = false;;) {
        const std::size_t end = text.find('\n');
        if (end == text.npos) return errors.short_header();
        std::string_view line = text.substr(0, end);
        text.remove_prefix(end + 1);
        if (line.ends_with('\r')) line.remove_suffix(1);
        if (size_follows) return read_size(line, bytes_of(text));
        if (line.starts_with("FORMAT=") && line.find("32-bit_rle_rgbe") == line.npos) {
            return errors.unsupported("has ", printable(line.substr(0, 40)), "; save it as RGBE");
        }
        size_follows = line.empty();
    }
}

/// Each channel by itself, in runs and literals. False if one leaves the row.
bool read_planes(ByteReader& in, std::span<std::uint8_t> planes) {
    const std::size_t width = planes.size() / 4;
    for (std::size_t channel = 0; channel < 4; ++channel) {
        for (auto rest = planes.subspan(channel * width, width); !rest.empty();) {
            const std::size_t code = in.value<std::uint8_t>();
            const bool repeats = code > 128;
            const std::size_t count = repeats ? code - 128 : code;
            const Bytes values = in.raw(repeats ? 1 : count);
            if (!in.ok() || count > rest.size()) return false;
            if (repeats) {
                std::ranges::fill(rest.first(count), values[0]);
            } else {
                std::ranges::copy(values, rest.begin());
            }
            rest = rest.subspan(count);
        }
    }
    return true;
}

/// Whole pixels. In the oldest files, mantissas of 1 give the next byte of a count of repeats.
bool read_flat(ByteReader& in, std::span<std::uint8_t> planes) {
    const std::size_t width = planes.size() / 4;
    int shift = 0;
    for (std::size_t x = 0; x < width && in.ok();) {
        const auto pixel = in.value<Rgbe>();
        if (pixel[0] != 1 || pixel[1] != 1 || pixel[2] != 1) {
            for (std::size_t channel = 0; channel < 4; ++channel)
                planes[channel * width + x] = pixel[channel];
            ++x;
            shift = 0;
            continue;
        }
        const std::size_t count = std::size_t{pixel[3]} << shift;
        if (x == 0 || shift > 16 || count > width - x) return false;
        for (std::size_t at = x; at < x + planes.size(); at += width)
            std::ranges::fill(planes.subspan(at, count), planes[at - 1]);
        x += count;
        shift += 8;
    }
    return in.ok();
}

/// `planes` gets all the reds, then the greens, the blues and the exponents.
bool read_scanline(ByteReader& in, std::span<std::uint8_t> planes) {
    const Bytes start = in.rest();
    const bool has_planes = start.size() >= 4 && start[0] == 2 && start[1] == 2 && start[2] < 128;
    if (!has_planes) return read_flat(in, planes);
    return load_big_endian<std::uint16_t>(&in.raw(4)[2]) == planes.size() / 4 &&
           read_planes(in, planes);
}

template <class Use>
Result<void> for_each_scanline(const Hdr& hdr, Use use) {
    ByteReader in(hdr.scanlines);
    Buffer planes(std::size_t{4} * hdr.width);
    for (std::uint32_t y = 0; y < hdr.height; ++y) {
        if (!read_scanline(in, planes)) {
            return in.ok() ? errors.damaged("scanline ", y, " is not ", hdr.width, " pixels long")
                           : errors.truncated("it ends within scanline ", y);
        }
        use(planes);
    }
    return {};
}

Result<ImageHeader> read_header(Bytes head) {
    GALLEY_LET(const Hdr hdr, read_lines(head));
    return ImageHeader{.width = hdr.width,
                       .height = hdr.height,
                       .depth = Depth::f32,
                       .pixels_per_byte = std::max(hdr.width / 4, 1U),
                       .scratch_per_pixel = hdr.orientation.transposed ? 16U : 0U};
}

Result<DecodedImage> decode(Bytes file, const DecodeOptions& options) {
    GALLEY_LET(const Hdr hdr, read_lines(file));
    GALLEY_TRY(for_each_scanline(hdr, [](Bytes) {})); // before it costs memory

    std::array<float, 256> units = {};
    for (std::size_t at = 1; at < units.size(); ++at) {
        units[at] = std::ldexp(1.0F, static_cast<int>(at) - 128 - 8);
    }
    Image image(hdr.width, hdr.height, Depth::f32);
    std::uint8_t* out = image.row(0);
    GALLEY_TRY(for_each_scanline(hdr, [&, width = std::size_t{hdr.width}](Bytes planes) {
        for (std::size_t x = 0; x < width; ++x) {
            const float unit = units[planes[3 * width + x]];
            const auto light = [&](std::size_t at) {
                return static_cast<float>(planes[at]) * unit;
            };
            store(out, std::array{light(x), light(width + x), light(2 * width + x), 1.0F});
            out += 4 * sizeof(float);
        }
    }));
    return finish_image({std::move(image), hdr.orientation}, options);
}

} // namespace

const ImageReader hdr_reader = {read_header, decode};

} // namespace galley
