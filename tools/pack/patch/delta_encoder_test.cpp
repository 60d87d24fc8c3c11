#include "pack/patch/delta_encoder.h"

#include "support/results.h"

#include <galley_internal/formats/patch_delta.h>

#include <zstd.h>

#include <algorithm>
#include <random>

namespace galley {
namespace {

Buffer noise(std::size_t size, std::uint64_t seed, unsigned values = 256) {
    std::mt19937_64 chance(seed);
    Buffer bytes(size);
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(chance() % values);
    return bytes;
}

/// The compressed size of the delta, which must give `target` back.
std::size_t cost(const Buffer& base, const Buffer& target) {
    const Buffer delta = DeltaEncoder(base).encode(target);
    EXPECT_LE(delta.size(), target.size() + target.size() / 3 + 16);
    Buffer made(target.size(), 0xAA);
    must(apply_delta(base, delta, made));
    EXPECT_TRUE(made == target);
    Buffer packed(ZSTD_compressBound(delta.size()));
    return ZSTD_compress(packed.data(), packed.size(), delta.data(), delta.size(), 3);
}

TEST(Delta, ReadsTheLayoutThatIsDocumented) {
    const Buffer delta = {9,                // bytes of steps
                          2, 3 * 2,     2,  // 2 literals; 3 bytes from 2 + 1
                          0, 2 * 2 + 1, 11, // 2 near bytes from 6 - 6
                          1, 0,         0,  // 1 literal
                          3, 'x',       'y', 'z', 2, 255};
    Buffer made(8);
    must(apply_delta(bytes_of("abcdefgh"), delta, made));
    EXPECT_EQ(text_of(made), "xydefcaz");
}

TEST(Delta, AnyEditOfAnyBytesComesBack) {
    std::mt19937_64 chance(1);
    for (int round = 0; round < 400; ++round) {
        const Buffer base = noise(chance() % (round % 4 == 0 ? 40 : 3000), chance(),
                                  std::array{1U, 2U, 256U}[chance() % 3]);
        Buffer target;
        for (auto parts = chance() % 12; parts > 0; --parts) {
            const std::size_t start = chance() % (base.size() + 1);
            const Bytes old = Bytes(base).subspan(start, chance() % (base.size() - start + 1));
            Buffer part = chance() % 4 == 0 ? noise(chance() % 70, chance()) : to_buffer(old);
            const std::size_t stride = 1 + chance() % 60;
            for (std::size_t i = 0; stride < 40 && i < part.size(); i += stride) ++part[i];
            target.insert(target.end(), part.begin(), part.end());
        }
        cost(base, target);
    }
}

TEST(Delta, APaintedSquareCostsItsBlocks) {
    constexpr std::size_t row = 2048, painted = 13 * 16;
    const Buffer base = noise(128 * row, 1);
    Buffer target = base;
    for (std::size_t y = 40; y < 53; ++y)
        std::ranges::copy(noise(painted, 100 + y), &target[y * row + 7 * 16]);
    EXPECT_LT(cost(base, target), 13 * painted + 100);
}

TEST(Delta, ShiftedAndReorderedBytesCostNextToNothing) {
    const Buffer base = noise(200'000, 1);
    Buffer target = base;
    target.insert(target.begin() + 1001, 5, 7);
    target.erase(target.begin() + 50'003, target.begin() + 60'000);
    std::rotate(target.begin(), target.begin() + 123'457, target.end());
    EXPECT_LT(cost(base, target), 64U);
}

TEST(Delta, OldBytesAreFoundAfterMuchThatIsNew) {
    const Buffer base = noise(5000, 1);
    for (std::size_t phase = 0; phase < 8; ++phase) {
        Buffer target = noise(30'000 + phase, 2);
        target.insert(target.end(), base.begin() + 100, base.begin() + 1100);
        target.resize(target.size() + 50);
        EXPECT_LT(cost(base, target), 30'100U);
    }
}

TEST(Delta, IndicesThatHaveAllGrownCostNextToNothing) {
    const Buffer base = noise(100'000, 1);
    Buffer target = base;
    for (std::size_t at = 1000; at < target.size(); at += 4)
        store(&target[at], load<std::uint32_t>(&target[at]) + 1);
    target.insert(target.begin() + 500, 24, 9);
    EXPECT_LT(cost(base, target), 600U);
}

TEST(Delta, DamageIsAnErrorOrOtherBytesOfTheRightLength) {
    const Buffer base = noise(400, 1);
    Buffer target = base;
    for (std::size_t at = 100; at < 200; at += 4) ++target[at];
    std::rotate(target.begin(), target.begin() + 300, target.end());
    target.resize(410);
    const Buffer delta = DeltaEncoder(base).encode(target);

    Buffer made(target.size());
    for (std::size_t size = 0; size < delta.size(); ++size)
        EXPECT_FALSE(apply_delta(base, Bytes(delta).first(size), made)) << size;
    EXPECT_FALSE(apply_delta(Bytes(base).first(399), delta, made));
    EXPECT_FALSE(apply_delta(base, delta, std::span(made).first(409)));
    for (std::size_t bit = 0; bit < delta.size() * 8; ++bit) {
        Buffer damaged = delta;
        damaged[bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
        Buffer guarded(made.size() + 2, 0xAA);
        std::ignore = apply_delta(base, damaged, std::span(guarded).subspan(1, made.size()));
        EXPECT_TRUE(guarded.front() == 0xAA && guarded.back() == 0xAA) << bit;
    }
}

} // namespace
} // namespace galley
