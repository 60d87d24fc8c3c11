#include "processors/texture/images/image_file.h"

#include <galley/core/text.h>
#include <galley/formats/texture.h>
#include <galley_internal/core/text_file.h>

#include "processors/texture/images/isolated_readers.h"
#include "processors/texture/images/jpeg_file.h"
#include "processors/texture/images/png_file.h"
#include "processors/texture/images/readers.h"
#include "processors/texture/images/texture_layout.h"

namespace galley {
namespace {

using namespace std::string_view_literals;

struct ImageKind {
    std::string_view name;
    std::string_view magic;
    std::size_t magic_offset = 0;
    const ImageReader* reader = nullptr; ///< a kind without one is refused by its name
};

constexpr ImageKind image_kinds[] = {
    {"PNG", png_signature.substr(0, 4), 0, &png_reader},
    {"JPEG", "\xFF\xD8\xFF", 0, &jpeg_reader},
    {"WebP", "WEBP", 8, &webp_reader},
    {"KTX2", ktx2_magic, 0, &texture_file_reader},
    {"KTX", "\xABKTX 11\xBB"},
    {"Basis Universal", "sB\x13"},
    {"DDS", dds_magic, 0, &texture_file_reader},
    {"GIF", "GIF8"},
    {"BMP", "BM", 0, &bmp_reader},
    {"TIFF", "II*\0"sv, 0, &tiff_reader},
    {"TIFF", "MM\0*"sv, 0, &tiff_reader},
    {"BigTIFF", "II+\0"sv, 0, &tiff_reader},
    {"BigTIFF", "MM\0+"sv, 0, &tiff_reader},
    {"Photoshop", "8BPS", 0, &psd_reader},
    {"OpenEXR", "v/1\x01", 0, &exr_reader},
    {"Radiance HDR", "#?", 0, &hdr_reader},
    {"AVIF", "ftypavi", 4},
    {"HEIF", "ftyphei", 4},
    {"JPEG 2000", "jP  \r\n", 4},
    {"JPEG XL", "JXL \r\n", 4},
    {"JPEG XL", "\xFF\x0A"},
    {"QOI", "qoif"},
};

Error unreadable(std::string_view kind) {
    return {ErrorCode::unsupported,
            concat("the image is in the ", kind, " format; save it as PNG")};
}

Result<const ImageReader*> reader_for(Bytes head) {
    const std::string_view text = text_of(head);
    if (text.empty()) return Error{ErrorCode::invalid, "the image is empty"};
    for (const ImageKind& kind : image_kinds) {
        if (!text.substr(std::min(kind.magic_offset, text.size())).starts_with(kind.magic))
            continue;
        if (kind.reader != nullptr) return kind.reader;
        return unreadable(kind.name);
    }
    if (looks_like_tga(head)) return &tga_reader;
    GALLEY_TRY(check_not_lfs_pointer(head));
    return Error{ErrorCode::invalid, "not an image: it starts as none of PNG, JPEG, TGA, BMP, "
                                     "WebP, TIFF, PSD, HDR, OpenEXR, DDS and KTX2 does"};
}

} // namespace

Result<void> check_size(const ImageHeader& header, std::size_t file_size,
                        std::uint32_t side_limit) {
    const std::uint32_t limit = std::min(side_limit, TextureShape::max_side);
    if (header.pixel_count() == 0) {
        return Error{ErrorCode::invalid, concat("the image is damaged: its size is ", header.width,
                                                'x', header.height)};
    }
    if (std::max(header.width, header.height) > limit) {
        return Error{ErrorCode::limit, concat("the image is ", header.width, 'x', header.height,
                                              " pixels, and limits.image_side is ", limit)};
    }
    if (header.outgrows(file_size)) {
        return Error{ErrorCode::invalid,
                     concat("the image is truncated: ", size_text(file_size), " cannot hold ",
                            header.width, 'x', header.height, " pixels")};
    }
    return {};
}

Error as_final(Error error) {
    if (error.code == ErrorCode::not_found) error.code = ErrorCode::invalid;
    return error;
}

Result<ImageHeader> read_image_header(Bytes head) {
    GALLEY_LET(const ImageReader* reader, reader_for(head));
    return reader->read_header(head);
}

Result<DecodedImage> decode_image(Bytes file, const DecodeOptions& options) {
    GALLEY_LET(const ImageReader* reader, reader_for(file));
    const Result<ImageHeader> header = reader->read_header(file);
    if (!header) return as_final(header.error());
    GALLEY_TRY(check_size(*header, file.size(), options.side_limit));
    return reader->decode(file, options);
}

std::vector<std::string_view> image_extensions() {
    return {"png", "jpg", "jpeg", "tga", "bmp", "webp", "tif", "tiff", "hdr", "exr", "dds", "ktx2"};
}

std::string image_libraries() {
    // A stream of deflate or Zstandard has one meaning, whoever expands it.
    return concat(jpeg_library(), ", ", webp_library(), ", ", isolated_libraries());
}

} // namespace galley
