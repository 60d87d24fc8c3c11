// The image readers. Of TIFF and OpenEXR only the headers are ours, and only those are reached.

#include "target.h"

#include "processors/texture/images/inflate.h"
#include "processors/texture/images/png_file.h"
#include "processors/texture/images/texture_file.h"

#include <galley/core/byte_stream.h>

#include <libdeflate.h>

#include <cmath>

namespace galley::fuzz {
namespace {

/// A small file may rightly hold a large picture, which would only be slow.
constexpr std::uint64_t most_pixels = 1 << 15;

void check(const Image& image) {
    look(image.bytes());
    if (image.depth() != Depth::f32) return;
    require(std::ranges::all_of(image.channels<float>(), [](float x) { return std::isfinite(x); }));
}

/// Options depend on the size alone, so that they take no byte of the file.
DecodeOptions options_for(Bytes file) {
    return {.deepest = file.size() % 2 == 0 ? Depth::u16 : Depth::u8,
            .keep_premultiplied = file.size() % 3 == 0};
}

bool is_slow(Bytes file) {
    const Result<ImageHeader> header = read_image_header(file);
    return header && header->pixel_count() > most_pixels / header->pictures &&
           !header->outgrows(file.size());
}

bool read_picture(Bytes file) {
    look(accepted(read_image_header(to_buffer(file.first(file.size() / 2)))));
    if (is_slow(file)) return false;
    const Result<DecodedImage> decoded = decode_image(file, options_for(file));
    if (!accepted(decoded)) return decoded.error().code == ErrorCode::pending;
    const Image& image = decoded->image;
    require(std::uint64_t{image.width()} * image.height() ==
            read_image_header(file)->pixel_count());
    check(image);
    return true;
}

bool is_png(Bytes file) {
    return text_of(file).starts_with(png_signature.substr(0, 4));
}

bool read_png(Bytes file) {
    return is_png(file) && read_picture(file);
}

bool read_other_image(Bytes file) {
    return !is_png(file) && !TextureFile::recognizes(file) && read_picture(file);
}

bool read_texture_file(Bytes file) {
    if (!TextureFile::recognizes(file) || is_slow(file)) return false;
    const Result<TextureFile> texture = TextureFile::open(file, DecodeOptions().side_limit);
    if (!accepted(texture)) return false;
    const TextureShape& shape = texture->shape();
    for (const std::uint32_t index : {0U, shape.slice_count() - 1}) {
        for (std::uint32_t mip = 0; mip < shape.mip_count; ++mip) {
            const Bytes slice = texture->slice(mip, index);
            look(slice);
            require(!texture->can_pass_through() || slice.size() == shape.slice_size(mip));
        }
    }
    look(texture->warnings().size());
    const auto decoded = texture->decode(shape.slice_count() - 1, options_for(file));
    if (accepted(decoded)) check(decoded->image);
    return true;
}

/// The type and content of each chunk that is whole.
std::vector<Buffer> png_chunks(Bytes file) {
    std::vector<Buffer> chunks;
    ByteReader in(file);
    in.raw(png_signature.size());
    for (Bytes size = in.raw(4); in.ok(); size = in.raw(4)) {
        const Bytes chunk = in.raw(std::size_t{load_big_endian<std::uint32_t>(size.data())} + 4);
        in.raw(4);
        if (in.ok()) chunks.push_back(to_buffer(chunk));
    }
    return chunks;
}

/// Changes the scanlines within a chunk IDAT, or adds blank ones for a header that has grown.
void mutate_scanlines(Buffer& chunk, Mutator& mutator) {
    Buffer lines(1 << 16);
    lines.resize(inflate(Bytes(chunk).subspan(4), lines).value_or(0));
    if (mutator.one_in(4)) {
        lines.resize(mutator.below(lines.size() + 1024));
    } else {
        mutator.change(lines);
    }
    libdeflate_compressor* const compressor = libdeflate_alloc_compressor(1);
    chunk.resize(4 + libdeflate_zlib_compress_bound(compressor, lines.size()));
    chunk.resize(4 + libdeflate_zlib_compress(compressor, lines.data(), lines.size(), &chunk[4],
                                              chunk.size() - 4));
    libdeflate_free_compressor(compressor);
}

void mutate_png(Buffer& file, Mutator& mutator) {
    std::vector<Buffer> chunks = png_chunks(file);
    if (chunks.empty() || mutator.one_in(8)) return mutator.change(file);
    Buffer& chosen = mutator.pick(chunks);
    if (text_of(chosen).starts_with("IDAT")) {
        mutate_scanlines(chosen, mutator);
    } else {
        const std::size_t size = chosen.size();
        mutator.change(chosen);
        chosen.resize(&chosen == chunks.data() ? size : std::max<std::size_t>(chosen.size(), 4));
    }
    file = to_buffer(bytes_of(png_signature));
    const auto put_big_endian = [&](std::size_t number) {
        for (const int shift : {24, 16, 8, 0})
            file.push_back(static_cast<std::uint8_t>(number >> shift));
    };
    for (const Buffer& chunk : chunks) {
        put_big_endian(chunk.size() - 4);
        ByteWriter(file).raw(chunk);
        put_big_endian(libdeflate_crc32(0, chunk.data(), chunk.size()));
    }
}

/// Most of an image is pixels, and most of a reader is about what comes before them.
void mutate_head(Buffer& file, Mutator& mutator) {
    if (mutator.one_in(2)) return mutator.change(file);
    const std::size_t size = std::min(file.size(), std::size_t{32} << mutator.below(4));
    Buffer head = to_buffer(Bytes(file).first(size));
    mutator.change(head);
    std::ranges::copy(head | std::views::take(size), file.begin());
}

} // namespace

const Target png_target = {"png", read_png, mutate_png};
const Target image_target = {"image", read_other_image, mutate_head};
const Target dds_ktx2_target = {"dds_ktx2", read_texture_file, mutate_head};

} // namespace galley::fuzz
