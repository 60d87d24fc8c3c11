// Decoding is the one serial stage of a texture, so PNG is read here, on libdeflate, and libpng
// serves the tests as the second opinion. All chunks are checked first, so a file that is cut short
// costs no memory. The scanlines are then inflated in one call. Those of an ordinary file, 8-bit
// RGB or RGBA without interlacing, land at the end of the image's own memory: each row of pixels
// covers only scanlines that have been read.

#include "processors/texture/images/inflate.h"
#include "processors/texture/images/png_rows.h"

#include <libdeflate.h>

namespace galley {
namespace {

constexpr ImageErrors errors = {"PNG"};

/// Some writers leave a few bytes after the last scanline, and every viewer lets them.
constexpr std::size_t surplus_allowed = 1024;

constexpr std::size_t chunk_frame_size = 12; // length, type and checksum
constexpr std::size_t header_size = 13;

struct Png {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    bool interlaced = false;
    PngPixels pixels;
    std::size_t palette_size = 0;
    std::vector<Bytes> data = {}; ///< one zlib stream, in pieces
};

/// The pixels that one pass holds: from (x, y), every `dx`th of every `dy`th row.
struct Pass {
    std::uint32_t x, y, dx, dy;

    [[nodiscard]] std::uint32_t columns(const Png& png) const {
        return (png.width + dx - 1 - x) / dx;
    }
    [[nodiscard]] std::uint32_t rows(const Png& png) const {
        return columns(png) == 0 ? 0 : (png.height + dy - 1 - y) / dy;
    }
};

std::span<const Pass> passes_of(const Png& png) {
    static constexpr Pass whole[] = {{0, 0, 1, 1}};
    static constexpr Pass adam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                     {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    if (png.interlaced) return adam7;
    return whole;
}

std::size_t scanlines_size(const Png& png) {
    std::size_t size = 0;
    for (const Pass& pass : passes_of(png)) {
        size += pass.rows(png) * (1 + png.pixels.row_size(pass.columns(png)));
    }
    return size;
}

bool inflates_in_place(const Png& png) {
    return !png.interlaced && png.pixels.bits == 8 && png.pixels.samples_per_pixel() >= 3;
}

bool allows(PngColor color, std::uint32_t bits) {
    if (!std::has_single_bit(bits) || bits > 16) return false;
    switch (color) {
    case PngColor::grey: return true;
    case PngColor::palette: return bits <= 8;
    case PngColor::rgb:
    case PngColor::grey_alpha:
    case PngColor::rgba: return bits >= 8;
    }
    return false;
}

Result<Png> read_first_chunk(Bytes head) {
    if (head.size() < png_signature.size() + chunk_frame_size + header_size) {
        return errors.short_header();
    }
    if (!text_of(head).starts_with(png_signature)) {
        return errors.damaged("its signature was altered, as by a conversion of line ends");
    }
    const std::uint8_t* chunk = &head[png_signature.size()];
    const std::uint8_t* fields = chunk + 8;
    const std::string_view type = text_of({chunk + 4, 4});
    if (type == "CgBI") {
        return Error{ErrorCode::unsupported,
                     "the image is in Apple's CgBI variant of PNG; save it as standard PNG"};
    }
    if (type != "IHDR" || load_big_endian<std::uint32_t>(chunk) != header_size) {
        return errors.damaged("it does not start with an IHDR chunk");
    }
    Png png = {load_big_endian<std::uint32_t>(fields),
               load_big_endian<std::uint32_t>(fields + 4),
               fields[12] == 1,
               {PngColor{fields[9]}, fields[8]}};
    if (png.width == 0 || png.height == 0) {
        return errors.damaged("its size is ", png.width, 'x', png.height);
    }
    if (!allows(png.pixels.color, png.pixels.bits)) {
        return errors.damaged("there is no colour type ", fields[9], " of ", fields[8], " bits");
    }
    if (fields[10] != 0 || fields[11] != 0 || fields[12] > 1) {
        return errors.damaged(
            "it names an unknown method of compression, filtering or interlacing");
    }
    return png;
}

void read_palette(Bytes content, Png& png) {
    png.palette_size = std::min(content.size() / 3, png.pixels.palette.size());
    for (std::size_t index = 0; index < png.palette_size; ++index) {
        std::memcpy(png.pixels.palette[index].data(), &content[3 * index], 3);
    }
}

/// A chunk that does not suit the colour type means nothing, and is passed over.
void read_transparency(Bytes content, PngPixels& pixels) {
    const auto sample = [&](std::size_t index) {
        const auto value = load_big_endian<std::uint16_t>(&content[2 * index]);
        return static_cast<std::uint16_t>(value & ((1U << pixels.bits) - 1));
    };
    if (pixels.color == PngColor::palette) {
        const std::size_t count = std::min(content.size(), pixels.palette.size());
        for (std::size_t at = 0; at < count; ++at) pixels.palette[at][3] = content[at];
    } else if (pixels.color == PngColor::grey && content.size() == 2) {
        pixels.key = {sample(0), sample(0), sample(0)};
    } else if (pixels.color == PngColor::rgb && content.size() == 6) {
        pixels.key = {sample(0), sample(1), sample(2)};
    }
}

Result<void> read_chunks(Bytes file, Png& png) {
    for (std::size_t at = png_signature.size();;) {
        if (!fits(at, chunk_frame_size, file.size()))
            return errors.truncated("it has no IEND chunk");
        const std::size_t size = load_big_endian<std::uint32_t>(&file[at]);
        const std::string_view type = text_of(file.subspan(at + 4, 4));
        const auto place = [&] { return concat("the ", printable(type), " chunk at byte ", at); };
        if (!fits(at + chunk_frame_size, size, file.size())) {
            return errors.truncated("it ends within ", place());
        }
        const Bytes content = file.subspan(at + 8, size);
        const bool critical = (type[0] & 0x20) == 0;
        if ((critical || type == "tRNS") &&
            libdeflate_crc32(0, type.data(), 4 + size) !=
                load_big_endian<std::uint32_t>(&file[at + 8 + size])) {
            return errors.damaged(place(), " has a wrong checksum");
        }
        if (type == "IEND") return {};
        if (type == "IDAT") {
            png.data.push_back(content);
        } else if (type == "PLTE") {
            read_palette(content, png);
        } else if (type == "tRNS") {
            read_transparency(content, png.pixels);
        } else if (critical && at != png_signature.size()) {
            return errors.damaged(place(), " is unknown or out of place");
        }
        at += chunk_frame_size + size;
    }
}

std::size_t total_size(std::span<const Bytes> pieces) {
    std::size_t size = 0;
    for (const Bytes piece : pieces) size += piece.size();
    return size;
}

/// `out` has room for `size + surplus_allowed` bytes.
Result<void> inflate_scanlines(std::span<const Bytes> pieces, std::uint8_t* out, std::size_t size) {
    Buffer joined;
    if (pieces.size() > 1) {
        joined.reserve(total_size(pieces));
        for (const Bytes piece : pieces) joined.insert(joined.end(), piece.begin(), piece.end());
    }
    const Bytes stream = pieces.size() > 1 ? Bytes(joined) : pieces[0];
    const std::optional<std::size_t> written = inflate(stream, {out, size + surplus_allowed});
    if (!written) return errors.damaged("its pixels do not decompress, or are more than it says");
    if (*written < size) return errors.truncated("it holds fewer pixels than it says");
    std::memset(out + size, 0, png_row_slack);
    return {};
}

Error unknown_filter(std::uint32_t y, std::uint8_t filter) {
    return errors.damaged("row ", y, " has the unknown filter ", filter);
}

Result<void> read_scanlines(const Png& png, const std::uint8_t* scanline, Image& image) {
    const std::size_t step = std::max(png.pixels.bits_per_pixel() / 8, 1U);
    const std::size_t pixel_size = image.row_size() / image.width();
    for (const Pass& pass : passes_of(png)) {
        const std::uint32_t columns = pass.columns(png);
        const std::size_t size = png.pixels.row_size(columns);
        Buffer row(size + png_row_slack);
        Buffer above(size + png_row_slack);
        for (std::uint32_t index = 0; index < pass.rows(png); ++index, scanline += 1 + size) {
            const std::uint32_t y = pass.y + index * pass.dy;
            if (!unfilter_png_row(*scanline, scanline + 1, above.data(), size, step, row.data())) {
                return unknown_filter(y, *scanline);
            }
            expand_png_row(png.pixels, row.data(), columns, image.depth(), pass.dx,
                           image.row(y) + pass.x * pixel_size);
            row.swap(above);
        }
    }
    return {};
}

/// Scanlines of RGBA8 are the pixels already, so each is unfiltered straight into its row.
Result<void> read_rgba_scanlines(const std::uint8_t* scanline, Image& image) {
    const std::size_t size = image.row_size();
    const Buffer zeros(size + png_row_slack);
    for (std::uint32_t y = 0; y < image.height(); ++y, scanline += 1 + size) {
        const std::uint8_t* above = y == 0 ? zeros.data() : image.row(y - 1);
        if (!unfilter_png_row(*scanline, scanline + 1, above, size, 4, image.row(y))) {
            return unknown_filter(y, *scanline);
        }
    }
    return {};
}

Result<ImageHeader> read_header(Bytes head) {
    GALLEY_LET(const Png png, read_first_chunk(head));
    const std::uint32_t bits = png.pixels.bits_per_pixel();
    return ImageHeader{.width = png.width,
                       .height = png.height,
                       .depth = png.pixels.bits == 16 ? Depth::u16 : Depth::u8,
                       .pixels_per_byte = most_inflation * 8 / bits,
                       .scratch_per_pixel = inflates_in_place(png) ? 0 : (bits + 7) / 8};
}

Result<DecodedImage> decode(Bytes file, const DecodeOptions& options) {
    GALLEY_LET(Png png, read_first_chunk(file));
    GALLEY_TRY(read_chunks(file, png));
    if (png.data.empty()) return errors.damaged("it has no IDAT chunk");
    if (png.pixels.color == PngColor::palette && png.palette_size == 0) {
        return errors.damaged("it has no palette");
    }
    const std::size_t size = scanlines_size(png);
    if (size / most_inflation > total_size(png.data)) {
        return errors.truncated("it holds fewer pixels than it says");
    }

    static_assert(surplus_allowed >= png_row_slack);
    if (inflates_in_place(png)) {
        const std::size_t lead = png.height + png_row_slack; // which the pixels never catch up
        Image image(png.width, png.height, Depth::u8, lead + surplus_allowed);
        std::uint8_t* scanlines = image.row(png.height) + lead - size;
        GALLEY_TRY(inflate_scanlines(png.data, scanlines, size));
        GALLEY_TRY(png.pixels.color == PngColor::rgba ? read_rgba_scanlines(scanlines, image)
                                                      : read_scanlines(png, scanlines, image));
        return DecodedImage{std::move(image)};
    }
    const auto scanlines = std::make_unique_for_overwrite<std::uint8_t[]>(size + surplus_allowed);
    GALLEY_TRY(inflate_scanlines(png.data, scanlines.get(), size));
    const Depth stored = png.pixels.bits == 16 ? Depth::u16 : Depth::u8;
    Image image(png.width, png.height, std::min(stored, options.deepest));
    GALLEY_TRY(read_scanlines(png, scanlines.get(), image));
    return DecodedImage{std::move(image)};
}

} // namespace

const ImageReader png_reader = {read_header, decode};

} // namespace galley
