// astcenc encodes each block by itself. So the blocks of all mips and slices are dealt out, in the
// order of the payload, onto *sheets* of one size, and each sheet is a job that runs astcenc on one
// thread. A small texture then costs one start of the program, not one a mip; a large one reaches
// every core; and a cook of many never has more encoders at work than it has threads.

#include "processors/texture/astc.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include "processors/texture/images/png_file.h"

#include <array>
#include <atomic>

namespace galley {
namespace {

constexpr std::size_t block_bytes = 16;
constexpr std::size_t sheet_columns = 64;
constexpr std::size_t sheet_blocks = 128 * sheet_columns;

using Header = std::array<std::uint8_t, 16>;

/// What precedes the blocks in an `.astc` file.
Header header_of(TexelBlock block, std::uint32_t width, std::uint32_t height) {
    Header header = {0x13,
                     0xAB,
                     0xA1,
                     0x5C,
                     static_cast<std::uint8_t>(block.width),
                     static_cast<std::uint8_t>(block.height),
                     1};
    std::memcpy(&header[7], &width, 3);
    std::memcpy(&header[10], &height, 3);
    header[13] = 1; // the depth
    return header;
}

Result<Buffer> run_astcenc(ToolCall call, ToolRunner& tools) {
    call.program = "astcenc";
    call.arguments.insert(call.arguments.end(), {"-silent", "-j", "1"});
    Result<Buffer> output = tools.run_tool(call);
    if (output || output.error().code != ErrorCode::not_found) return output;
    return Error{ErrorCode::unsupported,
                 "ASTC needs the program astcenc, and there is none in PATH\n"
                 "install the package astcenc, or put a release from "
                 "https://github.com/ARM-software/astc-encoder in PATH under that name\n"
                 "to cook without ASTC, set texture.compression to \"bc\" or \"none\""};
}

const char* effort_of(EncodeQuality quality) {
    if (quality == EncodeQuality::fast) return "-fast";
    return quality == EncodeQuality::best ? "-thorough" : "-medium";
}

/// One slice of one mip.
struct Piece {
    const Image* image;
    std::uint8_t* out;
    std::size_t first; ///< the number of its first block among all
    std::size_t columns;
};

/// All blocks of a texture, numbered.
class Sheets {
public:
    Sheets(const TextureMips& texture, TextureWriter& writer)
        : plan_(texture.plan), block_(block_of(plan_.shape.format)) {
        for (std::uint32_t mip = 0; mip < plan_.shape.mip_count; ++mip) {
            for (std::uint32_t slice = 0; slice < plan_.shape.slice_count(); ++slice) {
                pieces_.push_back({&texture.slices[slice][mip], writer.slice(mip, slice).data(),
                                   block_count_, plan_.shape.row_size(mip) / block_bytes});
                block_count_ += plan_.shape.slice_size(mip) / block_bytes;
            }
        }
    }

    [[nodiscard]] std::size_t count() const {
        return (block_count_ + sheet_blocks - 1) / sheet_blocks;
    }

    /// Encodes one sheet into its places in the payload.
    Result<void> encode(std::size_t sheet, ToolRunner& tools) const {
        const std::size_t first = sheet * sheet_blocks;
        const std::size_t count = std::min(sheet_blocks, block_count_ - first);
        const std::size_t rows = (count + sheet_columns - 1) / sheet_columns;
        Image pixels(static_cast<std::uint32_t>(sheet_columns * block_.width),
                     static_cast<std::uint32_t>(rows * block_.height), Depth::u8);
        for (std::size_t place = 0; place < rows * sheet_columns; ++place)
            draw(first + std::min(place, count - 1), pixels, place);

        GALLEY_LET(const Buffer file, compress(pixels, tools));
        if (file.size() != sizeof(Header) + rows * sheet_columns * block_bytes ||
            load<Header>(file.data()) != header_of(block_, pixels.width(), pixels.height())) {
            return Error{ErrorCode::io,
                         "astcenc wrote a file that is not the one it was asked for"};
        }
        for (std::size_t place = 0; place < count; ++place) {
            const Piece& piece = piece_of(first + place);
            std::memcpy(piece.out + (first + place - piece.first) * block_bytes,
                        &file[sizeof(Header) + place * block_bytes], block_bytes);
        }
        return {};
    }

private:
    [[nodiscard]] const Piece& piece_of(std::size_t block) const {
        return *std::prev(std::ranges::upper_bound(pieces_, block, {}, &Piece::first));
    }

    /// A block that overhangs its image repeats the last column and row.
    void draw(std::size_t block, Image& sheet, std::size_t place) const {
        const Piece& piece = piece_of(block);
        const Image& image = *piece.image;
        const std::size_t left = (block - piece.first) % piece.columns * block_.width;
        const std::size_t top = (block - piece.first) / piece.columns * block_.height;
        for (std::size_t y = 0; y < block_.height; ++y) {
            const std::uint8_t* from =
                image.row(std::min<std::size_t>(top + y, image.height() - 1));
            std::uint8_t* to = sheet.row(place / sheet_columns * block_.height + y) +
                               4 * (place % sheet_columns) * block_.width;
            for (std::size_t x = 0; x < block_.width; ++x)
                std::memcpy(to + 4 * x,
                            from + 4 * std::min<std::size_t>(left + x, image.width() - 1), 4);
        }
    }

    [[nodiscard]] Result<Buffer> compress(const Image& sheet, ToolRunner& tools) const {
        const Buffer png =
            write_png(sheet.bytes(), sheet.width(), sheet.height(), PngColor::rgba, Depth::u8);
        ToolCall call = {.input_name = "sheet.png", .output_name = "sheet.astc", .input = png};
        call.arguments = {plan_.shape.srgb ? "-cs" : "-cl", call.input_name, call.output_name,
                          concat(block_.width, 'x', block_.height), effort_of(plan_.quality)};
        // As opaque grey, one channel gets all the bits.
        if (plan_.channels == 1) call.arguments.insert(call.arguments.end(), {"-esw", "rrr1"});
        return run_astcenc(std::move(call), tools);
    }

    const TexturePlan& plan_;
    TexelBlock block_;
    std::vector<Piece> pieces_;
    std::size_t block_count_ = 0;
};

} // namespace

Result<void> encode_astc(const TextureMips& texture, TextureWriter& writer, JobSystem& jobs,
                         ToolRunner& tools) {
    const Sheets sheets(texture, writer);
    std::vector<Result<void>> results(sheets.count());
    std::atomic<bool> failed = false;
    jobs.parallel_for(sheets.count(), 1, [&](std::size_t sheet, std::size_t) {
        if (!failed) results[sheet] = sheets.encode(sheet, tools);
        if (!results[sheet]) failed = true;
    });
    for (const Result<void>& result : results) GALLEY_TRY(result);
    return {};
}

Result<Image> decode_astc(Bytes blocks, const TextureShape& shape, std::uint32_t mip,
                          ToolRunner& tools) {
    const std::uint32_t width = shape.mip_width(mip);
    const std::uint32_t height = shape.mip_height(mip);
    Buffer file(sizeof(Header) + blocks.size());
    store(file.data(), header_of(block_of(shape.format), width, height));
    std::ranges::copy(blocks, &file[sizeof(Header)]);

    ToolCall call = {.input_name = "blocks.astc", .output_name = "pixels.png", .input = file};
    call.arguments = {shape.srgb ? "-ds" : "-dl", call.input_name, call.output_name};
    GALLEY_LET(const Buffer png, run_astcenc(std::move(call), tools));
    GALLEY_LET(DecodedImage decoded, decode_image(png, {std::max(width, height), Depth::u8}));
    if (decoded.image.width() != width || decoded.image.height() != height)
        return Error{ErrorCode::io, "astcenc wrote an image of another size than its blocks"};
    return std::move(decoded.image);
}

} // namespace galley
