// libjpeg reads these segments too, but it wants the whole of them, and leaves EXIF to its caller.

#include "processors/texture/images/jpeg_file.h"
#include "processors/texture/images/tiff_directory.h"

namespace galley {
namespace {

constexpr std::uint8_t start_of_scan = 0xDA;
constexpr std::uint8_t exif_segment = 0xE1;

bool has_no_content(std::uint8_t marker) {
    return marker <= 0x01 || (marker >= 0xD0 && marker <= 0xD9);
}

bool starts_frame(std::uint8_t marker) {
    return (marker & 0xF0) == 0xC0 && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
}

/// EXIF data is a TIFF file, whose first directory has the tag. What is damaged says nothing.
std::optional<std::uint64_t> orientation_in(Bytes segment) {
    constexpr std::string_view exif_name("Exif\0\0", 6);
    if (!text_of(segment).starts_with(exif_name)) return {};
    const auto directory = TiffDirectory::open(segment.subspan(exif_name.size()));
    return directory ? directory->value(TiffTag::orientation) : std::nullopt;
}

Result<ImageHeader> read_frame(std::uint8_t marker, Bytes segment) {
    if (segment.size() < 6) {
        return Error{ErrorCode::invalid,
                     "the JPEG image is damaged: its frame header is too short"};
    }
    if (segment[0] != 8) {
        return Error{ErrorCode::unsupported,
                     concat("the JPEG image has ", segment[0], " bits a sample; save it with 8")};
    }
    // A Huffman code spends at least a bit on each block of 8x8. An arithmetic code has no such
    // floor; it is held to one that only a blank picture of a great size falls below.
    const bool arithmetic = marker > 0xC8;
    return ImageHeader{.width = load_big_endian<std::uint16_t>(&segment[3]),
                       .height = load_big_endian<std::uint16_t>(&segment[1]),
                       .pixels_per_byte = arithmetic ? 1U << 17 : 8 * 64,
                       .scratch_per_pixel = 2U * segment[5]};
}

} // namespace

Result<JpegHeader> read_jpeg_header(Bytes head) {
    std::optional<ImageHeader> image;
    std::optional<std::uint64_t> orientation;
    bool progressive = false;
    for (std::size_t at = 2; fits(at, 4, head.size());) {
        const std::uint8_t marker = head[at + 1];
        if (head[at] != 0xFF || marker == 0xFF || has_no_content(marker)) {
            ++at;
            continue;
        }
        const std::size_t size =
            std::max<std::size_t>(load_big_endian<std::uint16_t>(&head[at + 2]), 2);
        if (!fits(at + 2, size, head.size())) break;
        const Bytes segment = head.subspan(at + 4, size - 2);
        if (marker == start_of_scan) {
            if (!image)
                return Error{ErrorCode::invalid, "the JPEG image is damaged: it has no frame"};
            // Coefficients, two bytes each, are kept only if one scan does not hold them all.
            const bool all_components =
                !segment.empty() && 2U * segment[0] == image->scratch_per_pixel;
            if (all_components && !progressive) image->scratch_per_pixel = 0;
            break;
        }
        if (marker == exif_segment && !orientation) orientation = orientation_in(segment);
        if (starts_frame(marker) && !image) {
            GALLEY_LET(image, read_frame(marker, segment));
            progressive = (marker & 3) == 2;
        }
        at += 2 + size;
    }
    if (!image) {
        return Error{ErrorCode::not_found, "the JPEG image is truncated: it ends before its frame"};
    }
    const Orientation turn = Orientation::from_exif(orientation.value_or(1));
    if (turn.transposed) image->scratch_per_pixel = std::max(image->scratch_per_pixel, 4U);
    return JpegHeader{*image, turn};
}

} // namespace galley
