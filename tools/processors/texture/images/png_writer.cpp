// For looking at cooked textures, so it is quick rather than tight: every row has the Up filter.

#include "processors/texture/images/png_file.h"

#include <libdeflate.h>

namespace galley {
namespace {

constexpr std::uint8_t up_filter = 2;
constexpr int compression_level = 3;
constexpr std::size_t largest_chunk = std::size_t{1} << 24;

void append_big_endian(Buffer& out, std::size_t value) {
    for (int shift = 24; shift >= 0; shift -= 8) {
        out.push_back(static_cast<std::uint8_t>(value >> shift));
    }
}

void append_chunk(Buffer& file, std::string_view type, Bytes content) {
    append_big_endian(file, content.size());
    const std::size_t start = file.size();
    file.insert(file.end(), type.begin(), type.end());
    file.insert(file.end(), content.begin(), content.end());
    append_big_endian(file, libdeflate_crc32(0, &file[start], file.size() - start));
}

Buffer scanlines_of(Bytes samples, std::uint32_t height, Depth depth) {
    const std::size_t row_size = samples.size() / height;
    const std::size_t swap = depth == Depth::u16 ? 1 : 0;
    Buffer scanlines(samples.size() + height);
    for (std::size_t y = 0; y < height; ++y) {
        std::uint8_t* scanline = &scanlines[y * (1 + row_size)];
        scanline[0] = up_filter;
        for (std::size_t x = 0; x < row_size; ++x) {
            const std::size_t at = y * row_size + (x ^ swap);
            const std::uint8_t above = y == 0 ? 0 : samples[at - row_size];
            scanline[1 + x] = static_cast<std::uint8_t>(samples[at] - above);
        }
    }
    return scanlines;
}

Buffer deflate(Bytes bytes) {
    libdeflate_compressor* compressor = libdeflate_alloc_compressor(compression_level);
    Buffer stream(libdeflate_zlib_compress_bound(compressor, bytes.size()));
    stream.resize(libdeflate_zlib_compress(compressor, bytes.data(), bytes.size(), stream.data(),
                                           stream.size()));
    libdeflate_free_compressor(compressor);
    return stream;
}

} // namespace

Buffer write_png(Bytes samples, std::uint32_t width, std::uint32_t height, PngColor color,
                 Depth depth) {
    Buffer header;
    append_big_endian(header, width);
    append_big_endian(header, height);
    header.push_back(depth == Depth::u16 ? 16 : 8);
    header.push_back(static_cast<std::uint8_t>(color));
    header.resize(header.size() + 3); // deflate, filters by row, no interlacing

    Buffer file = to_buffer(bytes_of(png_signature));
    append_chunk(file, "IHDR", header);
    const Buffer stream = deflate(scanlines_of(samples, height, depth));
    for (std::size_t at = 0; at < stream.size(); at += largest_chunk) {
        const std::size_t size = std::min(largest_chunk, stream.size() - at);
        append_chunk(file, "IDAT", Bytes(stream).subspan(at, size));
    }
    append_chunk(file, "IEND", {});
    return file;
}

} // namespace galley
