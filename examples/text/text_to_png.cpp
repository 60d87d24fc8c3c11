// Lays out a line in a cooked font, and draws it from the distance field as a shader would.
//
//     text_to_png cooked/desktop assets:/Game/fonts/title line.png 96 "Away to the quay"

#include "grey_png.h"

#include <galley/core/text.h>
#include <galley/runtime/registry.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>

namespace {

struct PlacedGlyph {
    const galley::Glyph* glyph;
    float pen; ///< in ems from the start of the line
};

/// `text` must be UTF-8.
std::u32string characters_of(std::string_view text) {
    std::u32string characters;
    for (const std::uint8_t byte : galley::bytes_of(text)) {
        const int marks = std::countl_one(byte);
        if (marks != 1) characters.push_back(0);
        characters.back() = characters.back() << 6 | (byte & 0x7FU >> marks);
    }
    return characters;
}

std::vector<PlacedGlyph> lay_out(const galley::Font& font, std::string_view text) {
    std::vector<PlacedGlyph> line;
    float pen = 0;
    for (const char32_t character : characters_of(text)) {
        const galley::Glyph& glyph = font.glyph(character);
        if (!line.empty()) pen += font.kerning(*line.back().glyph, glyph);
        line.push_back({&glyph, pen});
        pen += glyph.advance;
    }
    return line;
}

/// What a linear sampler gives, from 0 to 1, at a place in texels from the top left.
float sample(const galley::Texture& atlas, float x, float y) {
    const auto texel = [&](float column, float row) -> float {
        const auto clamped = [](float at, std::uint32_t count) {
            return static_cast<std::size_t>(std::clamp(at, 0.0F, static_cast<float>(count - 1)));
        };
        return atlas.mip(
            0)[clamped(row, atlas.height()) * atlas.width() + clamped(column, atlas.width())];
    };
    const float left = std::floor(x - 0.5F), top = std::floor(y - 0.5F);
    const auto along = [&](float row) {
        return std::lerp(texel(left, row), texel(left + 1, row), x - 0.5F - left);
    };
    return std::lerp(along(top), along(top + 1), y - 0.5F - top) / 255;
}

/// White paper.
struct Page {
    int width = 0;
    int height = 0;
    galley::Buffer pixels = galley::Buffer(static_cast<std::size_t>(width * height), 255);

    std::uint8_t& at(int column, int row) {
        return pixels.begin()[std::ptrdiff_t{row} * width + column];
    }
};

/// One quad, whose top left corner lies at `left` and `top`. A texel is `scale` pixels wide.
void draw(const galley::Glyph& glyph, float left, float top, float scale, float spread,
          const galley::Texture& atlas, Page& page) {
    for (int row = std::max(0, static_cast<int>(std::lround(top))); row < page.height; ++row) {
        const float y = (static_cast<float>(row) + 0.5F - top) / scale;
        if (y >= glyph.height) break;
        for (int column = std::max(0, static_cast<int>(std::lround(left))); column < page.width;
             ++column) {
            const float x = (static_cast<float>(column) + 0.5F - left) / scale;
            if (x >= glyph.width) break;
            const float field = sample(atlas, x + glyph.x, y + glyph.y);
            const float pixels_inside = (2 * field - 1) * spread * scale;
            const float coverage = std::clamp(pixels_inside + 0.5F, 0.0F, 1.0F);
            std::uint8_t& pixel = page.at(column, row);
            pixel = static_cast<std::uint8_t>(std::lround(pixel * (1 - coverage)));
        }
    }
}

galley::Result<void> run(const char* folder, const char* address, const char* path, float size,
                         std::string_view text) {
    galley::Vfs vfs;
    vfs.mount("/content", galley::host_directory(folder));
    GALLEY_LET(galley::Registry assets, galley::Registry::open(vfs, "/content"));
    GALLEY_LET(const auto font, assets.load_now<galley::Font>(address));
    const auto atlas = assets.load<galley::Texture>(font->atlas().texture); // it came with the font
    if (atlas.failed()) return atlas.error();

    const std::vector<PlacedGlyph> line = lay_out(*font, text);
    const float margin = std::ceil(size / 4);
    const float baseline = margin + std::ceil(font->metrics().ascent * size);
    const float width = (line.back().pen + line.back().glyph->advance) * size + 2 * margin;
    const float height = baseline - font->metrics().descent * size + margin;
    if (!(width >= 1 && width < 32768 && height >= 1 && height < 32768))
        return galley::Error{galley::ErrorCode::limit, "the line is too large for a picture"};
    Page page = {static_cast<int>(std::ceil(width)), static_cast<int>(std::ceil(height))};
    for (const auto& [glyph, pen] : line) {
        draw(*glyph, margin + (pen + glyph->left) * size, baseline - glyph->top * size,
             size / font->atlas().texels_per_em, font->atlas().spread, *atlas, page);
    }

    const galley::Buffer png = grey_png::encode(page.pixels, static_cast<std::size_t>(page.width));
    if (std::ofstream(path, std::ios::binary) << galley::text_of(png) << std::flush) return {};
    return galley::Error{galley::ErrorCode::io, galley::concat("cannot write ", path)};
}

} // namespace

int main(int argc, char** argv) {
    const float size = argc == 6 ? std::strtof(argv[4], nullptr) : 0;
    if (!(size >= 1) || argv[5][0] == '\0' || !galley::is_utf8(argv[5])) {
        std::cerr << "usage: text_to_png COOKED_FOLDER ADDRESS FILE.png PIXELS_AN_EM TEXT\n";
        return 2;
    }
    const galley::Result<void> done = run(argv[1], argv[2], argv[3], size, argv[5]);
    if (!done) std::cerr << "text_to_png: " << done.error().message << '\n';
    return done ? 0 : 1;
}
