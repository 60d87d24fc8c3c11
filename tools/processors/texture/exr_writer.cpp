// The plainest OpenEXR file: attributes, the offset of each scanline, then the scanlines, each with
// its channels one after another in the order of their names. Nothing is compressed.

#include "processors/texture/exr_writer.h"

#include <galley/core/byte_stream.h>

#include <array>

namespace galley {
namespace {

constexpr std::uint32_t magic_number = 20000630;
constexpr std::uint32_t scanline_version = 2;
constexpr std::uint32_t float_pixels = 2;

void write_name(ByteWriter& out, std::string_view name) {
    out.raw(bytes_of(name));
    out.value('\0');
}

template <class Value>
void write_attribute(ByteWriter& out, std::string_view name, std::string_view type,
                     const Value& value) {
    write_name(out, name);
    write_name(out, type);
    out.value(std::uint32_t{sizeof value});
    out.value(value);
}

/// For each channel: its name and a zero, its type, flags, and its sampling across and down.
auto channel_list() {
    constexpr std::size_t entry_size = 18;
    std::array<std::uint8_t, 4 * entry_size + 1> list = {};
    for (std::size_t at = 0; const char name : {'A', 'B', 'G', 'R'}) {
        store(&list[at], name);
        store(&list[at + 2], std::array<std::uint32_t, 4>{float_pixels, 0, 1, 1});
        at += entry_size;
    }
    return list;
}

void write_header(ByteWriter& out, const Image& image) {
    const std::array<std::uint32_t, 4> window = {0, 0, image.width() - 1, image.height() - 1};
    out.value(magic_number);
    out.value(scanline_version);
    write_attribute(out, "channels", "chlist", channel_list());
    write_attribute(out, "compression", "compression", std::uint8_t{0});
    write_attribute(out, "dataWindow", "box2i", window);
    write_attribute(out, "displayWindow", "box2i", window);
    write_attribute(out, "lineOrder", "lineOrder", std::uint8_t{0});
    write_attribute(out, "pixelAspectRatio", "float", 1.0F);
    write_attribute(out, "screenWindowCenter", "v2f", std::array<float, 2>{});
    write_attribute(out, "screenWindowWidth", "float", 1.0F);
    out.value('\0');
}

} // namespace

Buffer write_exr(const Image& image) {
    Buffer file;
    ByteWriter out(file);
    write_header(out, image);

    const auto row_size = static_cast<std::uint32_t>(image.row_size());
    const std::uint64_t scanline_size = 2 * sizeof(std::uint32_t) + row_size;
    const std::uint64_t first = file.size() + sizeof(std::uint64_t) * image.height();
    file.reserve(first + scanline_size * image.height());
    for (std::uint32_t y = 0; y < image.height(); ++y) out.value(first + y * scanline_size);

    const std::size_t width = image.width();
    std::vector<float> planes(4 * width);
    for (std::uint32_t y = 0; y < image.height(); ++y) {
        const std::span<const float> row = image.channels<float>().subspan(4 * width * y);
        for (std::size_t at = 0; at < planes.size(); ++at)
            planes[(3 - at % 4) * width + at / 4] = row[at];
        out.value(y);
        out.value(row_size);
        out.raw(bytes_of(std::span(planes)));
    }
    return file;
}

} // namespace galley
