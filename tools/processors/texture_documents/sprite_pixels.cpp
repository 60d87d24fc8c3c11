#include "processors/texture_documents/sprite_pixels.h"

namespace galley {

Rectangle visible_part(const Image& image) {
    Corner first = {image.width(), image.height()};
    Corner end;
    visit_depth(image.depth(), [&]<class Channel>(Channel) {
        for (std::uint32_t y = 0; y < image.height(); ++y) {
            const Channel* alpha =
                &image.channels<Channel>()[std::size_t{4} * y * image.width() + 3];
            std::uint32_t left = 0;
            std::uint32_t right = image.width();
            while (left < right && alpha[4 * left] == 0) ++left;
            if (left == right) continue;
            while (alpha[4 * (right - 1)] == 0) --right;
            first = {std::min(first.x, left), std::min(first.y, y)};
            end = {std::max(end.x, right), y + 1};
        }
    });
    return end.y == 0 ? Rectangle() : Rectangle{first, {end.x - first.x, end.y - first.y}};
}

Image blank_image(Extent size, Depth depth) {
    Image image(size.width, size.height, depth);
    std::memset(image.row(0), 0, image.bytes().size());
    return image;
}

void copy_part(const Image& source, const Rectangle& part, Image& result, Corner corner) {
    const std::size_t pixel = pixel_size(source.depth());
    for (std::uint32_t y = 0; y < part.size.height; ++y) {
        std::memcpy(result.row(corner.y + y) + corner.x * pixel,
                    source.row(part.corner.y + y) + part.corner.x * pixel, part.size.width * pixel);
    }
}

void extrude(Image& image, const Rectangle& inner, const Rectangle& outer) {
    const std::size_t pixel = pixel_size(image.depth());
    const auto [left, top] = inner.corner;
    const std::uint32_t right = left + inner.size.width - 1;
    const std::uint32_t bottom = top + inner.size.height - 1;
    for (std::uint32_t y = top; y <= bottom; ++y) {
        std::uint8_t* row = image.row(y);
        for (std::uint32_t x = outer.corner.x; x < left; ++x)
            std::memcpy(row + x * pixel, row + left * pixel, pixel);
        for (std::uint32_t x = right + 1; x < outer.corner.x + outer.size.width; ++x)
            std::memcpy(row + x * pixel, row + right * pixel, pixel);
    }
    for (std::uint32_t y = outer.corner.y; y < outer.corner.y + outer.size.height; ++y) {
        const std::uint32_t nearest = std::clamp(y, top, bottom);
        if (nearest == y) continue;
        copy_part(image, {{outer.corner.x, nearest}, {outer.size.width, 1}}, image,
                  {outer.corner.x, y});
    }
}

} // namespace galley
