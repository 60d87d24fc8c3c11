// Decodes the PNG files of the corpus's encoder-bench from memory into fresh RGBA8, on one thread,
// against libpng. Both check every checksum.

#include <galley_internal/core/file.h>

#include "measure.h"
#include "processors/texture/images/image_file.h"
#include "support/corpus.h"

#include <png.h>

#include <filesystem>
#include <set>

namespace galley {
namespace {

constexpr double floor_ratio = 1.8;

Image decode_with_libpng(Bytes file) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &file, [](png_structp self, png_bytep out, std::size_t size) {
        Bytes& rest = *static_cast<Bytes*>(png_get_io_ptr(self));
        std::memcpy(out, rest.data(), size);
        rest = rest.subspan(size);
    });
    png_read_info(png, info);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_filler(png, 0xFF, PNG_FILLER_AFTER);
    Image image(png_get_image_width(png, info), png_get_image_height(png, info), Depth::u8);
    std::vector<png_bytep> rows(image.height());
    for (std::size_t y = 0; y < rows.size(); ++y) rows[y] = image.row(y);
    png_read_image(png, rows.data());
    png_destroy_read_struct(&png, &info, nullptr);
    return image;
}

int run() {
    if (!has_corpus()) {
        std::printf("skipped: no corpus at %s\n", corpus_path("").c_str());
        return 0;
    }
    const std::filesystem::directory_iterator folder(corpus_path("encoder-bench"));
    bench::Table table("libpng");
    bench::Race total;
    double pixels = 0;
    for (const auto& path : std::set<std::filesystem::path>(begin(folder), end(folder))) {
        if (path.extension() != ".png") continue;
        const Buffer file = *read_file(path.string());
        const auto ours = [&] { return decode_image(file, {.deepest = Depth::u8}); };
        const Image expected = decode_with_libpng(file);
        if (!std::ranges::equal(ours()->image.bytes(), expected.bytes())) {
            std::fprintf(stderr, "%s decodes to other pixels than in libpng\n",
                         path.string().c_str());
            return 1;
        }
        const bench::Race race =
            bench::race([&] { (void)ours(); }, [&] { decode_with_libpng(file); });
        table.add(path.filename().string().c_str(), race, 1, {});
        total = {total.ours + race.ours, total.peer + race.peer};
        pixels += expected.width() * expected.height();
    }
    table.add("all, a million pixels", total, pixels / 1e6, floor_ratio);
    return table.exit_status();
}

} // namespace
} // namespace galley

int main() {
    return galley::run();
}
