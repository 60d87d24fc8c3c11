#include "blocks/pictures.h"

#include "processors/texture/blocks/half.h"
#include "processors/texture/images/image_file.h"

#include <galley_internal/core/file.h>

#include <png.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <optional>

namespace galley::bench {
namespace {

std::optional<Picture> read_png(const std::string& path) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (png_image_begin_read_from_file(&png, path.c_str()) == 0) return std::nullopt;
    png.format = PNG_FORMAT_RGBA;
    Picture picture = {.width = png.width, .height = png.height};
    picture.pixels.resize(4 * picture.pixel_count());
    if (png_image_finish_read(&png, nullptr, picture.pixels.data(), 0, nullptr) == 0)
        return std::nullopt;
    for (std::size_t alpha = 3; alpha < picture.pixels.size(); alpha += 4)
        picture.is_opaque &= picture.pixels[alpha] == 255;
    return picture;
}

std::optional<Picture> read_radiance(const std::string& path) {
    const Result<Buffer> file = read_file(path);
    if (!file) return std::nullopt;
    const Result<DecodedImage> decoded = decode_image(*file, {});
    if (!decoded || decoded->image.depth() != Depth::f32) return std::nullopt;
    const Image& image = decoded->image;
    Picture picture = {.width = image.width(), .height = image.height(), .is_hdr = true};
    const std::span<const float> values = image.channels<float>();
    picture.pixels.resize(values.size() * sizeof(Half));
    for (std::size_t i = 0; i < values.size(); ++i)
        store(&picture.pixels[i * sizeof(Half)], to_half(values[i]));
    return picture;
}

void crop_to_blocks(Picture& picture) {
    const std::size_t pixel_size = picture.is_hdr ? 8 : 4;
    const std::size_t stride = picture.width * pixel_size;
    picture.width &= ~3U;
    picture.height &= ~3U;
    const std::size_t row_size = picture.width * pixel_size;
    for (std::size_t y = 0; y < picture.height; ++y)
        std::memmove(&picture.pixels[y * row_size], &picture.pixels[y * stride], row_size);
    picture.pixels.resize(picture.height * row_size);
}

} // namespace

std::vector<Picture> read_pictures(const std::string& folder) {
    std::vector<Picture> pictures;
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
        const std::filesystem::path extension = entry.path().extension();
        if (extension != ".png" && extension != ".hdr") continue;
        const auto read = extension == ".png" ? read_png : read_radiance;
        std::optional<Picture> picture = read(entry.path().string());
        if (!picture) {
            std::printf("%s cannot be read, and is left out\n", entry.path().c_str());
            continue;
        }
        picture->name = entry.path().filename().string();
        crop_to_blocks(*picture);
        if (picture->pixel_count() != 0) pictures.push_back(*std::move(picture));
    }
    std::ranges::sort(pictures, {}, &Picture::name);
    return pictures;
}

} // namespace galley::bench
