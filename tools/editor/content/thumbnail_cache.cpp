#include "editor/content/thumbnail_cache.h"

#include "os/folder.h"
#include "processors/texture/images/image_file.h"
#include "processors/texture/images/png_file.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

namespace galley::editor {

std::string ThumbnailCache::path_of(const Digest& key) const {
    return concat(folder_, '/', key.hex(), ".png");
}

std::optional<Buffer> ThumbnailCache::find(const Digest& key) const {
    const Result<Buffer> file = read_file(path_of(key));
    if (!file) return std::nullopt;
    const Result<DecodedImage> decoded = decode_image(*file, {thumbnail_side, Depth::u8});
    if (!decoded) return std::nullopt;
    const Image& image = decoded->image;
    if (image.width() != thumbnail_side || image.height() != thumbnail_side ||
        image.depth() != Depth::u8) {
        return std::nullopt;
    }
    return to_buffer(image.bytes());
}

Result<void> ThumbnailCache::keep(const Digest& key, Bytes pixels) const {
    GALLEY_TRY(create_folders(folder_));
    return replace_file(
        path_of(key), write_png(pixels, thumbnail_side, thumbnail_side, PngColor::rgba, Depth::u8));
}

void ThumbnailCache::trim(std::size_t most) const {
    const std::vector<std::string> paths = paths_in(folder_);
    if (paths.size() <= most) return;
    std::vector<std::pair<std::int64_t, const std::string*>> by_age;
    for (const std::string& path : paths) {
        const Result<FileStatus> status = file_status(path);
        by_age.emplace_back(status ? status->stamp.modified : 0, &path);
    }
    std::ranges::sort(by_age, std::greater());
    for (const auto& [time, path] : std::span(by_age).subspan(most)) (void)remove_file(*path);
}

} // namespace galley::editor
