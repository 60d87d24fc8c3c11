#include "processors/texture_documents/rectangle_packer.h"

#include <gtest/gtest.h>

#include <bit>
#include <cstring>
#include <random>

namespace galley {
namespace {

std::vector<Extent> random_rectangles(std::mt19937& random, std::size_t count,
                                      std::uint32_t longest, std::uint32_t unit = 1) {
    const auto side = [&] { return static_cast<std::uint32_t>(1 + random() % longest) * unit; };
    std::vector<Extent> rectangles(count);
    for (Extent& each : rectangles) each = {side(), side()};
    return rectangles;
}

/// Paints each rectangle, which must find its pixels free, and gives the share that is painted.
double painted_share(std::span<const Extent> rectangles, const RectangleLayout& packing) {
    std::vector<char> taken(packing.sheet.area());
    std::uint64_t painted = 0;
    for (std::size_t i = 0; i < rectangles.size(); ++i) {
        const auto [x, y] = packing.corners.at(i);
        const auto [width, height] = rectangles[i];
        if (x + width > packing.sheet.width || y + height > packing.sheet.height)
            throw std::runtime_error("a rectangle leaves the sheet");
        for (std::size_t row = y; row < y + height; ++row) {
            char* pixels = &taken[row * packing.sheet.width + x];
            if (std::memchr(pixels, 1, width)) throw std::runtime_error("two rectangles overlap");
            std::memset(pixels, 1, width);
        }
        painted += rectangles[i].area();
    }
    return static_cast<double>(painted) / static_cast<double>(taken.size());
}

TEST(RectanglePacker, KeepsRectanglesApartOnTheirGridAndWithinTheLimits) {
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 300; ++round) {
        const auto unit = static_cast<std::uint32_t>(1 + random() % 6);
        const SheetLimits limits = {static_cast<std::uint32_t>(1 + random() % 400),
                                    static_cast<std::uint32_t>(1 + random() % 12), round % 3 == 0};
        const auto rectangles = random_rectangles(random, 1 + random() % 40, 20, unit);
        const std::optional<RectangleLayout> packing = pack_rectangles(rectangles, limits);
        refused += !packing;
        if (!packing) continue;
        EXPECT_GT(painted_share(rectangles, *packing), 0);
        for (const Corner corner : packing->corners)
            EXPECT_TRUE(corner.x % unit == 0 && corner.y % unit == 0);
        for (const std::uint32_t side : {packing->sheet.width, packing->sheet.height}) {
            EXPECT_LE(side, limits.max_side);
            EXPECT_TRUE(limits.power_of_two ? std::has_single_bit(side)
                                            : side % limits.side_multiple == 0);
        }
    }
    EXPECT_GT(refused, 50);
    EXPECT_LT(refused, 200);
}

TEST(RectanglePacker, WastesLittle) {
    std::mt19937 random(2);
    for (const auto& [count, least] : {std::pair(10U, 0.8), {100, 0.94}, {5000, 0.99}}) {
        const auto rectangles = random_rectangles(random, count, 64);
        EXPECT_GT(painted_share(rectangles, pack_rectangles(rectangles, {}).value()), least);
    }
}

TEST(RectanglePacker, FillsASheetThatIsJustLargeEnough) {
    std::vector<Extent> tiles(64, {16, 16});
    EXPECT_EQ(pack_rectangles(tiles, {128}).value().sheet, (Extent{128, 128}));
    EXPECT_EQ(pack_rectangles(tiles, {.power_of_two = true}).value().sheet, (Extent{128, 128}));
    EXPECT_FALSE(pack_rectangles(tiles, {127}));
    tiles.push_back({1, 1});
    EXPECT_FALSE(pack_rectangles(tiles, {128}));

    std::vector<Extent> halves = {{1, 1}};
    for (std::uint32_t side = 1; side < 256; side *= 2)
        halves.resize(halves.size() + 3, {side, side});
    EXPECT_EQ(painted_share(halves, pack_rectangles(halves, {256}).value()), 1);
}

TEST(RectanglePacker, SuitsTheSheetToOneLongRectangle) {
    for (const Extent bar : {Extent{4, 1000}, Extent{1000, 4}}) {
        std::vector<Extent> rectangles(100, {10, 10});
        rectangles.push_back(bar);
        EXPECT_EQ(painted_share(rectangles, pack_rectangles(rectangles, {}).value()), 1);
    }
}

TEST(RectanglePacker, GivesNothingTheSmallestSheet) {
    EXPECT_EQ(pack_rectangles({}, {.side_multiple = 4}).value().sheet, (Extent{4, 4}));
}

} // namespace
} // namespace galley
