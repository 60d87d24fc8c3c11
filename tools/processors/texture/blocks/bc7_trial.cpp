// Encodes blocks in a given layout, one in each lane: fits its lines and packs them into 128 bits.
#include "processors/texture/blocks/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "processors/texture/blocks/bc7_trial.cpp"
#include <hwy/foreach_target.h>

#include "processors/texture/blocks/bc7_line-inl.h"

#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace galley::bc7::HWY_NAMESPACE {
namespace {

/// A block under construction in each lane, filled from the lowest bit.
class FieldWriter {
public:
    explicit FieldWriter(unsigned mode_number) {
        for (Word& word : words_) word = hn::Zero(word_tag);
        put(ints(1 << mode_number), mode_number + 1);
    }

    /// `field` must have nothing above its `bits`.
    HWY_INLINE void put(Int field, unsigned bits) {
        const Word word = hn::BitCast(word_tag, field);
        const int shift = static_cast<int>(size_ % 32);
        words_[size_ / 32] |= hn::ShiftLeftSame(word, shift);
        if (size_ % 32 + bits > 32) words_[size_ / 32 + 1] = hn::ShiftRightSame(word, 32 - shift);
        size_ += bits;
    }

    /// Writes the endpoints' `codes` for one channel, less their p-bits.
    template <std::size_t Channels>
    HWY_INLINE void put_channel(const Ends<Channels>& codes, std::size_t channel, unsigned bits,
                                PBits p_bits) {
        for (const Color<Channels>& end : codes) {
            const Int code = hn::ConvertInRangeTo(int_tag, end[channel]);
            put(p_bits == PBits::none ? code : hn::ShiftRight<1>(code), bits);
        }
    }

    /// Writes all indices, less the top bit of the first, which is always an anchor.
    HWY_INLINE void put_indices(const Plane& indices, unsigned bits) {
        Int upper_rows = first_of(indices[0]);
        Int lower_rows = second_of(indices[0]);
        for (unsigned i = 1; i < pairs; ++i) {
            upper_rows |= hn::ShiftLeftSame(first_of(indices[i]), static_cast<int>(i * bits - 1));
            lower_rows |= hn::ShiftLeftSame(second_of(indices[i]), static_cast<int>(i * bits));
        }
        put(upper_rows, pairs * bits - 1);
        put(lower_rows, pairs * bits);
    }

    /// Takes out one bit of the upper 64, `distance` below the end, and closes the gap.
    HWY_INLINE void remove(Int distance) {
        for (unsigned i = 2; i < 5; ++i) {
            const Int kept = ints(static_cast<int>(size_) - 32 * static_cast<int>(i)) - distance;
            const Word count = hn::BitCast(word_tag, hn::Clamp(kept, ints(0), ints(31)));
            const Word moves = hn::IfThenZeroElse(hn::RebindMask(word_tag, kept > ints(31)),
                                                  hn::Set(word_tag, ~0u) << count);
            const Word moved = hn::ShiftRight<1>(words_[i]) | hn::ShiftLeft<31>(words_[i + 1]);
            words_[i] = hn::BitwiseIfThenElse(moves, moved, words_[i]);
        }
        --size_;
    }

    /// Stores the blocks one after the other.
    HWY_INLINE void store(std::uint32_t* to) const {
        hn::StoreInterleaved4(words_[0], words_[1], words_[2], words_[3], word_tag, to);
    }

private:
    std::array<Word, 6> words_; // anchors' bits overhang the four until they are removed
    unsigned size_ = 0;
};

struct Encoding {
    FieldWriter fields;
    Float error;
};

/// Turns `line` round in the lanes where the index of the pixel `anchor` has its top bit set.
template <std::size_t Channels>
HWY_INLINE void orient(Line<Channels>& line, const Plane& members, Int anchor,
                       const LineFormat& format) {
    // The second of each pair is eight pixels further on.
    const Pair pixel =
        hn::DupEven(hn::BitCast(pair_tag, anchor)) - hn::BitCast(pair_tag, ints(pairs << 16));
    Pair found = both(0);
    for (unsigned i = 0; i < pairs; ++i) {
        found |= hn::IfThenElseZero(pixel == both(static_cast<int>(i)), line.indices[i]);
    }
    const Mask turn = hn::RebindMask(float_tag, pair_dot(found, both(2)) > ints(format.last_index));
    line.codes = pick(turn, Ends<Channels>{line.codes[1], line.codes[0]}, line.codes);
    const Pair flip = pick(turn, both(format.last_index), both(0));
    for (unsigned i = 0; i < pairs; ++i) line.indices[i] ^= flip & members[i];
}

/// For each count of subsets, subset and partition: the members in the low half, the anchor above.
constexpr auto subset_shapes = [] {
    std::array<std::array<std::array<std::int32_t, 64>, 3>, 3> shapes = {};
    for (unsigned subsets = 1; subsets <= 3; ++subsets) {
        for (unsigned s = 0; s < subsets; ++s) {
            for (unsigned number = 0; number < 64; ++number) {
                const Partition& partition = partition_of(subsets, number);
                shapes[subsets - 1][s][number] = partition.members[s] | partition.anchors[s] << 16;
            }
        }
    }
    return shapes;
}();

/// Modes 0 to 3 with three `Channels`, and 6 and 7 with four: a line for each subset.
template <std::size_t Channels>
Encoding encode_subsets(const Planes& planes, unsigned mode_number, Int partition,
                        const Depth& depth) {
    const Mode& mode = modes[mode_number];
    const LineFormat format = line_format(mode.color_bits, mode.p_bits, mode.index_bits);
    Encoding encoding = {FieldWriter(mode_number),
                         Channels == 3 ? error_if_opaque(planes[3]) : floats(0)};

    std::array<Ends<Channels>, 3> codes;
    std::array<Int, 3> anchors = {ints(0), ints(0), ints(0)};
    Plane indices;
    for (Pair& pair : indices) pair = both(0);
    for (unsigned s = 0; s < mode.subsets; ++s) {
        const Int shape =
            hn::GatherIndex(int_tag, subset_shapes[mode.subsets - 1][s].data(), partition);
        const Plane members = members_from(shape);
        anchors[s] = hn::ShiftRight<16>(shape);
        Line<Channels> line = fit_line<Channels>(planes.data(), members, format, depth);
        orient(line, members, anchors[s], format);
        codes[s] = line.codes;
        for (unsigned i = 0; i < pairs; ++i) indices[i] |= line.indices[i];
        encoding.error += line.error;
    }

    FieldWriter& fields = encoding.fields;
    fields.put(partition, mode.partition_bits);
    for (std::size_t c = 0; c < Channels; ++c) {
        for (unsigned s = 0; s < mode.subsets; ++s) {
            fields.put_channel(codes[s], c, mode.color_bits, mode.p_bits);
        }
    }
    for (unsigned s = 0; s < mode.subsets; ++s) {
        if (mode.p_bits != PBits::none) fields.put(low_bits(codes[s][0][0]) & ints(1), 1);
        if (mode.p_bits == PBits::per_endpoint) fields.put(low_bits(codes[s][1][0]) & ints(1), 1);
    }
    fields.put_indices(indices, mode.index_bits);

    // The earlier anchor goes first, which leaves the later as far from the end as it was.
    const std::array ordered = {hn::Min(anchors[1], anchors[2]), hn::Max(anchors[1], anchors[2])};
    for (unsigned i = 3 - mode.subsets; i < 2; ++i) {
        fields.remove((ints(15) - ordered[i]) * ints(static_cast<int>(mode.index_bits)) + ints(1));
    }
    return encoding;
}

/// Modes 4 and 5: a line for three channels, and another for the one that `rotation` names.
Encoding encode_rotated(Planes& planes, unsigned mode_number, bool fine_color, Int rotation,
                        const Depth& depth) {
    for (unsigned c = 0; c < 3; ++c) {
        const Mask swap = hn::RebindMask(float_tag, rotation == ints(static_cast<int>(c + 1)));
        for (unsigned i = 0; i < pairs; ++i) {
            const Pair channel = planes[c][i];
            planes[c][i] = pick(swap, planes[3][i], channel);
            planes[3][i] = pick(swap, channel, planes[3][i]);
        }
    }
    const Mode& mode = modes[mode_number];
    const LineFormat color_format = line_format(
        mode.color_bits, PBits::none, fine_color ? mode.second_index_bits : mode.index_bits);
    const LineFormat scalar_format = line_format(
        mode.alpha_bits, PBits::none, fine_color ? mode.index_bits : mode.second_index_bits);
    const Plane members = all_members();
    Line<3> color = fit_line<3>(planes.data(), members, color_format, depth);
    Line<1> scalar = fit_line<1>(&planes[3], members, scalar_format, depth);
    orient(color, members, ints(0), color_format);
    orient(scalar, members, ints(0), scalar_format);

    Encoding encoding = {FieldWriter(mode_number), color.error + scalar.error};
    FieldWriter& fields = encoding.fields;
    fields.put(rotation, mode.rotation_bits);
    fields.put(ints(fine_color ? 1 : 0), mode.selection_bits);
    for (unsigned c = 0; c < 3; ++c)
        fields.put_channel(color.codes, c, mode.color_bits, PBits::none);
    fields.put_channel(scalar.codes, 0, mode.alpha_bits, PBits::none);
    fields.put_indices(fine_color ? scalar.indices : color.indices, mode.index_bits);
    fields.put_indices(fine_color ? color.indices : scalar.indices, mode.second_index_bits);
    return encoding;
}

HWY_INLINE Encoding encode(Planes& planes, Layout layout, Int variant, const Depth& depth) {
    const auto mode_number = static_cast<unsigned>(layout);
    switch (layout) {
    case Layout::mode4_fine_color: return encode_rotated(planes, 4, true, variant, depth);
    case Layout::mode4_fine_scalar:
    case Layout::mode5: return encode_rotated(planes, mode_number, false, variant, depth);
    case Layout::mode6:
    case Layout::mode7: return encode_subsets<4>(planes, mode_number, variant, depth);
    default: return encode_subsets<3>(planes, mode_number, variant, depth);
    }
}

void try_layout(Tile& tile, Jobs jobs, Layout layout, const Depth& depth) {
    for (std::size_t first = 0; first < jobs.size(); first += lanes) {
        const Job* batch = &jobs[first];
        Planes planes = load_planes(tile, batch);
        const Int variant = hn::LoadU(int_tag, batch) & ints(variant_mask);
        const Encoding encoding = encode(planes, layout, variant, depth);

        std::array<std::uint32_t, 4 * lanes> blocks;
        std::array<float, lanes> errors;
        encoding.fields.store(blocks.data());
        hn::StoreU(encoding.error, float_tag, errors.data());
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            const auto block = static_cast<std::size_t>(batch[lane] >> choice_bits);
            if (errors[lane] >= tile.error[block]) continue;
            tile.error[block] = errors[lane];
            tile.winner[block] = batch[lane];
            std::memcpy(tile.output[block], &blocks[4 * lane], 4 * sizeof blocks[0]);
        }
    }
}

const char* target_name() {
    return hwy::TargetName(HWY_TARGET);
}

} // namespace
} // namespace galley::bc7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace galley::bc7 {

HWY_EXPORT(try_layout);
HWY_EXPORT(target_name);

void try_layout(Tile& tile, Jobs jobs, Layout layout, const Depth& depth) {
    HWY_DYNAMIC_DISPATCH(try_layout)(tile, jobs, layout, depth);
}

const char* target_name() {
    return HWY_DYNAMIC_DISPATCH(target_name)();
}

} // namespace galley::bc7
#endif
