// Just enough of PNG to look at a picture: 8-bit grey, and not compressed.

#pragma once

#include <galley/core/byte_stream.h>

namespace grey_png {

inline void append_big_endian(galley::Buffer& out, std::size_t number) {
    for (const int shift : {24, 16, 8, 0})
        out.push_back(static_cast<std::uint8_t>(number >> shift));
}

inline void append_chunk(galley::Buffer& file, std::string_view tag, galley::Bytes content) {
    append_big_endian(file, content.size());
    std::uint32_t crc = ~0U;
    for (const galley::Bytes part : {galley::bytes_of(tag), content}) {
        galley::ByteWriter(file).raw(part);
        for (const std::uint8_t byte : part) {
            crc ^= byte;
            for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xEDB88320;
        }
    }
    append_big_endian(file, ~crc);
}

/// `pixels` are at least one row of `width`, which is from 1 to 65,534.
inline galley::Buffer encode(galley::Bytes pixels, std::size_t width) {
    galley::Buffer header, stream = {0x78, 0x01};
    append_big_endian(header, width);
    append_big_endian(header, pixels.size() / width);
    header.insert(header.end(), {8, 0, 0, 0, 0});

    // Each row is a stored block: whether it is the last, its size twice, no filter, its pixels.
    galley::ByteWriter out(stream);
    std::uint32_t sum = 1, sum_of_sums = 0;
    for (std::size_t at = 0; at < pixels.size(); at += width) {
        out.value(at + width == pixels.size());
        out.value(static_cast<std::uint16_t>(width + 1));
        out.value(static_cast<std::uint16_t>(~(width + 1)));
        out.value(std::uint8_t{0});
        out.raw(pixels.subspan(at, width));
        for (const std::uint8_t byte : galley::Bytes(stream).last(width + 1)) {
            sum = (sum + byte) % 65521;
            sum_of_sums = (sum_of_sums + sum) % 65521;
        }
    }
    append_big_endian(stream, sum_of_sums << 16 | sum);

    galley::Buffer file = galley::to_buffer(galley::bytes_of("\x89PNG\r\n\x1A\n"));
    append_chunk(file, "IHDR", header);
    append_chunk(file, "IDAT", stream);
    append_chunk(file, "IEND", {});
    return file;
}

} // namespace grey_png
