// Each version of the header is the one before with more fields, but for the first of OS/2's.

#include <galley/core/byte_stream.h>

#include "processors/texture/images/bit_fields.h"
#include "processors/texture/images/readers.h"
#include "processors/texture/images/samples.h"
#include "processors/texture/images/stored_image.h"

namespace galley {
namespace {

constexpr ImageErrors errors = {"BMP"};

constexpr std::size_t info_at = 14;
constexpr std::uint32_t os2_size = 12;
constexpr std::uint32_t plain_size = 40;

enum class Compression : std::uint32_t { none, rle8, rle4, masks, jpeg, png, masks_with_alpha };

struct Info {
    std::uint32_t size;
    std::int32_t width, height; ///< the height is negative if rows run from the top
    std::uint16_t planes, bits;
    Compression compression;
    std::array<std::uint32_t, 5> hints;
    std::array<std::uint32_t, 4> masks;
};

struct Bmp {
    Info info = {};
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::size_t palette_at = 0;
    std::size_t pixels_at = 0;

    [[nodiscard]] bool has_runs() const {
        return info.compression == Compression::rle8 || info.compression == Compression::rle4;
    }
    [[nodiscard]] bool has_masks() const {
        return info.compression == Compression::masks ||
               info.compression == Compression::masks_with_alpha;
    }
};

Result<void> check_coding(const Info& info) {
    const std::uint32_t bits = info.bits;
    bool suits = false;
    switch (info.compression) {
    case Compression::none: suits = bits == 24 || (std::has_single_bit(bits) && bits <= 32); break;
    case Compression::rle8: suits = bits == 8; break;
    case Compression::rle4: suits = bits == 4; break;
    case Compression::masks:
    case Compression::masks_with_alpha: suits = bits == 16 || bits == 24 || bits == 32; break;
    case Compression::jpeg:
    case Compression::png: break;
    }
    if (suits) return {};
    return errors.unsupported("has ", bits, " bits a pixel with the compression ",
                              static_cast<std::uint32_t>(info.compression), ", which is not read");
}

Result<Bmp> read_info(Bytes head) {
    if (head.size() < info_at + os2_size) return errors.short_header();
    const auto word = [&](std::size_t at) { return load<std::uint16_t>(&head[info_at + at]); };
    Bmp bmp = {.pixels_at = load<std::uint32_t>(&head[10])};
    Info& info = bmp.info;
    std::size_t size = load<std::uint32_t>(&head[info_at]);
    if (size < os2_size || size > 124) return errors.damaged("its header has ", size, " bytes");
    if (size == os2_size) {
        info = {os2_size, word(4), word(6), word(8), word(10)};
    } else {
        // Masks that the header has no room for follow it.
        if (size == plain_size && head.size() >= info_at + size) {
            const auto compression =
                load<Compression>(&head[info_at + offsetof(Info, compression)]);
            if (compression == Compression::masks) size += 12;
            if (compression == Compression::masks_with_alpha) size += 16;
        }
        if (head.size() < info_at + size) return errors.short_header();
        std::memcpy(&info, &head[info_at], std::min(size, sizeof info));
    }
    GALLEY_TRY(check_coding(info));
    if (info.width < 0) return errors.damaged("its width is ", info.width);
    bmp.width = static_cast<std::uint32_t>(info.width);
    bmp.height = static_cast<std::uint32_t>(std::abs(std::int64_t{info.height}));
    bmp.palette_at = info_at + size;
    return bmp;
}

/// It reaches up to the pixels. The header's count of colours is too often wrong.
Result<SampleLayout> read_palette(const Bmp& bmp, Bytes file) {
    SampleLayout layout = {ColorModel::palette, 1, Depth::u8, blank_palette()};
    const std::size_t step = bmp.info.size == os2_size ? 3 : 4;
    const std::size_t count =
        std::min((bmp.pixels_at - bmp.palette_at) / step, layout.palette.size());
    if (count == 0) return errors.damaged("it has no palette");
    for (std::size_t index = 0; index < count; ++index) {
        bgr8_fields.unpack(&file[bmp.palette_at + index * step], 1, layout.palette[index].data());
    }
    return layout;
}

BitFields fields_of(const Bmp& bmp) {
    const auto [red, green, blue, alpha] = bmp.info.masks;
    if (bmp.has_masks()) return {bmp.info.bits / 8U, {red, green, blue, alpha}};
    if (bmp.info.bits == 16) return bgr5_fields;
    return bmp.info.bits == 24 ? bgr8_fields : bgra8_fields;
}

/// Calls `put(x, y, indices)` for each run, cut to the image. False if they end too early.
template <class Put>
bool for_each_run(const Bmp& bmp, Bytes data, Put put) {
    enum Escape : std::uint8_t { end_of_row, end_of_image, jump };
    const std::uint32_t bits = bmp.info.bits;
    std::array<std::uint8_t, 256> repeated;
    std::array<std::uint8_t, 256> indices;
    ByteReader in(data);
    std::size_t x = 0;
    std::size_t y = 0;
    const auto run = [&](const std::uint8_t* packed, std::size_t count) {
        const std::span inside(indices.data(), x < bmp.width ? std::min(count, bmp.width - x) : 0);
        unpack_samples(packed, bits, inside);
        if (!inside.empty()) put(x, y, inside);
        x += count;
    };
    while (y < bmp.height && (y + 1 < bmp.height || x < bmp.width)) {
        const auto [count, value] = in.value<std::array<std::uint8_t, 2>>();
        if (!in.ok()) return false;
        if (count != 0) {
            std::fill_n(repeated.begin(), count, value);
            run(repeated.data(), count);
        } else if (value == end_of_row) {
            x = 0;
            ++y;
        } else if (value == end_of_image) {
            break;
        } else if (value == jump) {
            x += in.value<std::uint8_t>();
            y += in.value<std::uint8_t>();
        } else if (const Bytes literal = in.raw((value * bits + 15) / 16 * 2); in.ok()) {
            run(literal.data(), value);
        }
    }
    return in.ok();
}

/// Pixels that the runs jump over have the palette's first colour.
Result<Image> read_runs(const Bmp& bmp, const SampleLayout& layout, Bytes data) {
    if (!for_each_run(bmp, data, [](std::size_t, std::size_t, Bytes) {})) {
        return errors.truncated("it holds fewer pixels than it says");
    }
    Image image(bmp.width, bmp.height, Depth::u8);
    for (std::size_t at = 0; at < image.bytes().size(); at += 4)
        store(image.row(0) + at, layout.palette[0]);
    for_each_run(bmp, data, [&](std::size_t x, std::size_t y, Bytes indices) {
        layout.to_rgba(indices.data(), indices.size(), image.row(y) + 4 * x);
    });
    return image;
}

/// `unpack(stored, out)` turns one row into pixels. Some writers do not pad the last.
template <class Unpack>
Result<Image> read_rows(const Bmp& bmp, Bytes data, Depth depth, Unpack unpack) {
    const std::size_t size = (std::size_t{bmp.width} * bmp.info.bits + 7) / 8;
    const std::size_t stride = (size + 3) / 4 * 4;
    if (!fits(stride * (bmp.height - 1), size, data.size())) {
        return errors.truncated("it holds fewer pixels than it says");
    }
    Image image(bmp.width, bmp.height, depth);
    for (std::size_t y = 0; y < bmp.height; ++y) unpack(&data[y * stride], image.row(y));
    return image;
}

Result<Image> read_pixels(const Bmp& bmp, Bytes file) {
    const Bytes data = file.subspan(bmp.pixels_at);
    if (bmp.info.bits > 8) {
        const BitFields fields = fields_of(bmp);
        return read_rows(bmp, data, fields.depth(),
                         [&](const std::uint8_t* row, std::uint8_t* out) {
                             fields.unpack(row, bmp.width, out);
                         });
    }
    GALLEY_LET(const SampleLayout layout, read_palette(bmp, file));
    if (bmp.has_runs()) return read_runs(bmp, layout, data);
    Buffer indices(bmp.width);
    return read_rows(bmp, data, Depth::u8, [&](const std::uint8_t* row, std::uint8_t* out) {
        unpack_samples(row, bmp.info.bits, indices);
        layout.to_rgba(indices.data(), indices.size(), out);
    });
}

Result<ImageHeader> read_header(Bytes head) {
    GALLEY_LET(const Bmp bmp, read_info(head));
    // Two bytes can end a row that has hardly begun, so runs have only a generous floor.
    const std::uint32_t density = bmp.has_runs() ? 1U << 14 : std::max(8U / bmp.info.bits, 1U);
    return ImageHeader{bmp.width, bmp.height, fields_of(bmp).depth(), density};
}

Result<DecodedImage> decode(Bytes file, const DecodeOptions& options) {
    GALLEY_LET(const Bmp bmp, read_info(file));
    if (bmp.pixels_at < bmp.palette_at) return errors.damaged("its pixels start within its header");
    if (bmp.pixels_at > file.size()) return errors.truncated("it ends before its pixels");
    GALLEY_LET(Image image, read_pixels(bmp, file));
    if (bmp.info.bits == 32 && !bmp.has_masks()) ignore_blank_alpha(image);
    return finish_image({std::move(image), {.from_bottom = bmp.info.height > 0}}, options);
}

} // namespace

const ImageReader bmp_reader = {read_header, decode};

} // namespace galley
