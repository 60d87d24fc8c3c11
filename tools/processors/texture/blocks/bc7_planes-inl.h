// From the blocks of a BC7 tile to lanes.
#if defined(GALLEY_BC7_PLANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_BC7_PLANES_INL_H
#undef GALLEY_BC7_PLANES_INL_H
#else
#define GALLEY_BC7_PLANES_INL_H
#endif

#include "processors/texture/blocks/bc7_stages.h"
#include "processors/texture/blocks/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::bc7::HWY_NAMESPACE {

using namespace block_lanes::HWY_NAMESPACE;

/// One row of pixels from every fourth job's block, side by side.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_rows(Tag tag, const Tile& tile, const Job* jobs, unsigned row) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        return hn::Load(tag, &tile.pixels[static_cast<std::size_t>(*jobs) >> choice_bits][4 * row]);
    } else {
        constexpr hn::Half<Tag> half;
        return hn::Combine(tag, load_rows(half, tile, jobs + hn::MaxLanes(half), row),
                           load_rows(half, tile, jobs, row));
    }
}

/// The four pixels of one row, with a block in each lane: a 4x4 transposition.
HWY_INLINE std::array<Pair, 4> load_row(const Tile& tile, const Job* jobs, unsigned row) {
    std::array<Word, 4> v;
    for (unsigned i = 0; i < 4; ++i) v[i] = load_rows(word_tag, tile, jobs + i, row);
    for (unsigned round = 0; round < 2; ++round) {
        v = {hn::InterleaveLower(word_tag, v[0], v[2]), hn::InterleaveUpper(word_tag, v[0], v[2]),
             hn::InterleaveLower(word_tag, v[1], v[3]), hn::InterleaveUpper(word_tag, v[1], v[3])};
    }
    return {hn::BitCast(pair_tag, v[0]), hn::BitCast(pair_tag, v[1]), hn::BitCast(pair_tag, v[2]),
            hn::BitCast(pair_tag, v[3])};
}

/// The pixels of the next `lanes` jobs.
HWY_NOINLINE inline Planes load_planes(const Tile& tile, const Job* jobs) {
    Planes planes;
    for (unsigned row = 0; row < 2; ++row) {
        const std::array<Pair, 4> upper = load_row(tile, jobs, row);
        const std::array<Pair, 4> lower = load_row(tile, jobs, row + 2);
        for (unsigned x = 0; x < 4; ++x) {
            const Pair red_green = hn::InterleaveEven(pair_tag, upper[x], lower[x]);
            const Pair blue_alpha = hn::InterleaveOdd(pair_tag, upper[x], lower[x]);
            planes[0][4 * row + x] = red_green & both(255);
            planes[1][4 * row + x] = hn::ShiftRight<8>(red_green) & both(255);
            planes[2][4 * row + x] = blue_alpha & both(255);
            planes[3][4 * row + x] = hn::ShiftRight<8>(blue_alpha) & both(255);
        }
    }
    return planes;
}

/// What the modes without alpha lose by decoding it as 255. Zero for an opaque block.
HWY_INLINE Float error_if_opaque(const Plane& alpha) {
    Plane missing;
    for (unsigned i = 0; i < pairs; ++i) missing[i] = both(255) - alpha[i];
    return dot(missing, missing);
}

} // namespace galley::bc7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
