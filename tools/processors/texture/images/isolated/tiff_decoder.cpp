// libtiff only undoes the compression here. Its own conversion to RGBA stops at 8 bits and
// multiplies by alpha. A strip is treated as a tile that is as wide as the picture.

#include "processors/texture/blocks/half.h"
#include "processors/texture/images/inflate.h"
#include "processors/texture/images/isolated/decoders.h"
#include "processors/texture/images/isolated/tiff_file.h"
#include "processors/texture/images/samples.h"
#include "processors/texture/images/stored_image.h"

namespace galley {
namespace {

constexpr const ImageErrors& errors = tiff_errors;

/// How one sample is stored, and what it becomes.
struct SampleCoding {
    std::uint16_t format;
    std::uint16_t bits;
    Depth depth;

    /// Reads every `from_step`th sample of a row, and writes every `to_step`th of `out`.
    void (*read)(const std::uint8_t* row, std::size_t from_step, std::size_t count,
                 std::uint8_t* out, std::size_t to_step);
};

template <class Stored, auto Convert>
constexpr SampleCoding coding(std::uint16_t format) {
    using Channel = decltype(Convert(Stored{}));
    return {format, 8 * sizeof(Stored), Depth{sizeof(Channel)},
            [](const std::uint8_t* row, std::size_t from_step, std::size_t count, std::uint8_t* out,
               std::size_t to_step) {
                for (std::size_t x = 0; x < count; ++x) {
                    store(out + x * to_step * sizeof(Channel),
                          Convert(load<Stored>(row + x * from_step * sizeof(Stored))));
                }
            }};
}

template <std::uint16_t Bits>
constexpr SampleCoding narrow_coding() {
    return {SAMPLEFORMAT_UINT, Bits, Depth::u8,
            [](const std::uint8_t* row, std::size_t, std::size_t count, std::uint8_t* out,
               std::size_t) { unpack_samples(row, Bits, {out, count}); }};
}

template <class T>
T unchanged(T value) {
    return value;
}

/// The lowest value becomes 0.
template <class T>
T from_signed(T bits) {
    return static_cast<T>(bits ^ (full<T> / 2 + 1));
}

std::uint16_t from_32_bits(std::uint32_t value) {
    return static_cast<std::uint16_t>(value >> 16);
}

float from_double(double value) {
    return static_cast<float>(value);
}

constexpr SampleCoding codings[] = {
    narrow_coding<1>(),
    narrow_coding<2>(),
    narrow_coding<4>(),
    coding<std::uint8_t, unchanged<std::uint8_t>>(SAMPLEFORMAT_UINT),
    coding<std::uint16_t, unchanged<std::uint16_t>>(SAMPLEFORMAT_UINT),
    coding<std::uint32_t, from_32_bits>(SAMPLEFORMAT_UINT),
    coding<std::uint8_t, from_signed<std::uint8_t>>(SAMPLEFORMAT_INT),
    coding<std::uint16_t, from_signed<std::uint16_t>>(SAMPLEFORMAT_INT),
    coding<Half, from_half>(SAMPLEFORMAT_IEEEFP),
    coding<float, unchanged<float>>(SAMPLEFORMAT_IEEEFP),
    coding<double, from_double>(SAMPLEFORMAT_IEEEFP),
};

struct Tiff {
    const SampleCoding* coding = nullptr;
    SampleLayout samples = {}; ///< of those that are used
    std::uint32_t stored_per_pixel = 1;
    bool planar = false; ///< each sample has tiles of its own
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t tile_width = 0;
    std::uint32_t tile_height = 0;
};

Result<const SampleCoding*> read_coding(const TiffFile& file, std::uint32_t per_pixel) {
    const auto bits = file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
    auto format = file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    if (format == SAMPLEFORMAT_VOID) format = SAMPLEFORMAT_UINT;
    for (const SampleCoding& known : codings) {
        if (known.format == format && known.bits == bits && (bits >= 8 || per_pixel == 1))
            return &known;
    }
    const std::string_view noun = format == SAMPLEFORMAT_UINT     ? "integer"
                                  : format == SAMPLEFORMAT_INT    ? "signed integer"
                                  : format == SAMPLEFORMAT_IEEEFP ? "float"
                                                                  : "complex number";
    return errors.unsupported("has pixels of ", counted(per_pixel, noun), " of ", bits, " bits",
                              "; save it with 8 or 16 bits, or as 32-bit floats");
}

Result<ColorModel> read_model(const TiffFile& file, const Tiff& tiff) {
    const std::uint16_t usual =
        tiff.stored_per_pixel < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB;
    const std::uint16_t photometric = file.field(TIFFTAG_PHOTOMETRIC, usual);
    switch (photometric) {
    case PHOTOMETRIC_MINISBLACK: return ColorModel::grey;
    case PHOTOMETRIC_MINISWHITE: return ColorModel::grey_ink;
    case PHOTOMETRIC_RGB: return ColorModel::rgb;
    case PHOTOMETRIC_SEPARATED: return ColorModel::cmyk;
    case PHOTOMETRIC_PALETTE:
        if (tiff.coding->depth == Depth::u8) return ColorModel::palette;
        return errors.unsupported("has a palette of more than 256 colours; save it as RGB");
    case PHOTOMETRIC_YCBCR:
        if (file.field<std::uint16_t>(TIFFTAG_COMPRESSION, 0) == COMPRESSION_JPEG && !tiff.planar) {
            TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
            return ColorModel::rgb;
        }
        return errors.unsupported("is in YCbCr colour; save it as RGB");
    case PHOTOMETRIC_CIELAB:
    case PHOTOMETRIC_ICCLAB:
    case PHOTOMETRIC_ITULAB: return errors.unsupported("is in Lab colour; save it as RGB");
    default:
        return errors.unsupported("has the photometric interpretation ", photometric,
                                  "; save it as RGB");
    }
}

Result<Palette> read_palette(const TiffFile& file, std::uint32_t bits) {
    const std::uint16_t* map[3] = {};
    if (TIFFGetField(file.get(), TIFFTAG_COLORMAP, &map[0], &map[1], &map[2]) == 0) {
        return errors.damaged("it has no palette");
    }
    const std::size_t count = std::size_t{1} << bits;
    // The entries have 16 bits, but old programs wrote 8.
    const bool is_wide = std::ranges::any_of(map, [&](const std::uint16_t* entries) {
        return *std::max_element(entries, entries + count) > 0xFF;
    });
    Palette palette = blank_palette();
    for (std::size_t at = 0; at < 3 * count; ++at) {
        palette[at / 3][at % 3] =
            static_cast<std::uint8_t>(map[at % 3][at / 3] >> (is_wide ? 8 : 0));
    }
    return palette;
}

Result<SampleLayout> read_samples(const TiffFile& file, const Tiff& tiff) {
    GALLEY_LET(const ColorModel model, read_model(file, tiff));
    if (tiff.stored_per_pixel < color_count(model)) {
        return errors.damaged("it has only ", counted(tiff.stored_per_pixel, "sample"), " a pixel");
    }
    SampleLayout samples = {model, std::min(tiff.stored_per_pixel, color_count(model) + 1),
                            tiff.coding->depth};
    const std::uint32_t bits = tiff.coding->bits;
    if (model == ColorModel::palette) {
        GALLEY_LET(samples.palette, read_palette(file, bits));
    } else if (bits < 8) {
        samples.palette =
            model == ColorModel::grey ? grey_palette(bits, 0, 255) : grey_palette(bits, 255, 0);
        samples.model = ColorModel::palette;
    }
    return samples;
}

Result<Tiff> read_tags(const TiffFile& file) {
    Tiff tiff;
    tiff.stored_per_pixel = file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
    tiff.planar = file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    tiff.width = file.field(TIFFTAG_IMAGEWIDTH, 0U);
    tiff.height = file.field(TIFFTAG_IMAGELENGTH, 0U);
    const bool tiled = TIFFIsTiled(file.get()) != 0;
    tiff.tile_width = tiled ? file.field(TIFFTAG_TILEWIDTH, 0U) : tiff.width;
    tiff.tile_height = tiled ? file.field(TIFFTAG_TILELENGTH, 0U)
                             : std::min(file.field(TIFFTAG_ROWSPERSTRIP, ~0U), tiff.height);
    if (tiff.tile_width == 0 || tiff.tile_height == 0) return errors.damaged("its tiles are empty");
    GALLEY_LET(tiff.coding, read_coding(file, tiff.stored_per_pixel));
    GALLEY_LET(tiff.samples, read_samples(file, tiff));
    return tiff;
}

/// How many bytes one stored byte can stand for.
std::uint64_t most_growth(std::uint16_t compression) {
    switch (compression) {
    case COMPRESSION_NONE: return 1;
    case COMPRESSION_PACKBITS: return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE: return most_inflation;
    case COMPRESSION_LZW: return 4096;
    default: return 1 << 16;
    }
}

/// Whether every tile is within the file, and the file large enough for all that will be allocated.
Result<void> check_tiles(const TiffFile& file, std::size_t file_size) {
    TIFF* const tiff = file.get();
    const bool tiled = TIFFIsTiled(tiff) != 0;
    const std::uint32_t count = tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    const std::uint64_t full_size = tiled ? TIFFTileSize64(tiff) : TIFFStripSize64(tiff);
    const std::uint64_t growth =
        most_growth(file.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE));
    std::uint64_t stored = 0;
    for (std::uint32_t index = 0; index < count; ++index) {
        const std::uint64_t size = TIFFGetStrileByteCount(tiff, index);
        if (size == 0 || !fits(TIFFGetStrileOffset(tiff, index), size, file_size)) {
            return errors.truncated("it lacks ", tiled ? "tile " : "strip ", index);
        }
        stored += size;
    }
    // The last strip of each plane may be short, so that they all hold half of this at the least.
    GALLEY_TRY(file.check(count != 0 && full_size != 0));
    if (full_size / growth / 2 > stored / count)
        return errors.truncated("it holds fewer pixels than it says");
    return {};
}

Result<Image> read_pixels(const TiffFile& file, const Tiff& tiff) {
    TIFF* const handle = file.get();
    const bool tiled = TIFFIsTiled(handle) != 0;
    const auto tile_size =
        static_cast<std::size_t>(tiled ? TIFFTileSize(handle) : TIFFStripSize(handle));
    const std::size_t row_size = tile_size / tiff.tile_height;
    const std::uint32_t used = tiff.samples.per_pixel;
    const std::size_t step = tiff.planar ? 1 : tiff.stored_per_pixel;
    const std::size_t to_next_sample = tiff.planar ? tile_size : tiff.coding->bits / 8;
    const auto depth = static_cast<std::size_t>(tiff.samples.depth);
    const auto planes = static_cast<std::uint16_t>(tiff.planar ? used : 1);

    Image image(tiff.width, tiff.height, tiff.samples.depth);
    Buffer tiles(planes * tile_size);
    Buffer samples(std::size_t{tiff.width} * used * depth);
    const auto read_tile = [&](std::uint32_t x, std::uint32_t y) -> Result<void> {
        for (std::uint16_t plane = 0; plane < planes; ++plane) {
            std::uint8_t* out = &tiles[plane * tile_size];
            GALLEY_TRY(
                file.check(0 < (tiled ? TIFFReadTile(handle, out, x, y, 0, plane)
                                      : TIFFReadEncodedStrip(
                                            handle, TIFFComputeStrip(handle, y, plane), out, -1))));
        }
        const std::size_t count = std::min(tiff.tile_width, tiff.width - x);
        for (std::size_t row = 0; row < std::min(tiff.tile_height, tiff.height - y); ++row) {
            for (std::size_t sample = 0; sample < used; ++sample) {
                tiff.coding->read(&tiles[row * row_size + sample * to_next_sample], step, count,
                                  &samples[sample * depth], used);
            }
            tiff.samples.to_rgba(samples.data(), count, image.row(y + row) + 4 * depth * x);
        }
        return {};
    };
    for (std::uint32_t y = 0; y < tiff.height; y += tiff.tile_height) {
        for (std::uint32_t x = 0; x < tiff.width; x += tiff.tile_width) GALLEY_TRY(read_tile(x, y));
    }
    return image;
}

/// A sample of no stated meaning is what Photoshop writes for an alpha channel, which is straight.
StoredAlpha alpha_of(const TiffFile& file) {
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    const bool associated = count > 0 && kinds[0] == EXTRASAMPLE_ASSOCALPHA;
    return associated ? StoredAlpha::premultiplied : StoredAlpha::straight;
}

} // namespace

Result<DecodedImage> decode_tiff(Bytes bytes, const DecodeOptions& options) {
    GALLEY_LET(const ImageHeader checked, tiff_reader.read_header(bytes));
    const TiffFile file(bytes);
    GALLEY_TRY(file.check(file.get() != nullptr));
    GALLEY_LET(const Tiff tiff, read_tags(file));
    if (tiff.width != checked.width || tiff.height != checked.height)
        return errors.damaged("it states two sizes");
    GALLEY_TRY(check_tiles(file, bytes.size()));
    GALLEY_LET(Image image, read_pixels(file, tiff));

    StoredImage stored = {std::move(image),
                          Orientation::from_exif(file.field<std::uint16_t>(TIFFTAG_ORIENTATION, 1)),
                          alpha_of(file)};
    if (!file.warning().empty()) {
        stored.warnings = {
            image_warning(concat("the TIFF image may be damaged: ", file.warning()))};
    }
    return finish_image(std::move(stored), options);
}

} // namespace galley
