// Encodes a block in each lane with a given partition: searches for its lines and their codes.
#include "processors/texture/blocks/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "processors/texture/blocks/bc6h_trial.cpp"
#include <hwy/foreach_target.h>

#include "processors/texture/blocks/bc6h_grid-inl.h"
#include "processors/texture/blocks/bc6h_scan-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::bc6h::HWY_NAMESPACE {
namespace {

using Row = std::array<std::uint32_t, lanes>;

HWY_INLINE Row row_of(Int values) {
    Row row;
    hn::StoreU(hn::BitCast(word_tag, values), word_tag, row.data());
    return row;
}

HWY_INLINE Int to_int(Float whole_number) {
    return hn::ConvertInRangeTo(int_tag, whole_number);
}

/// The search for the lines of the next `lanes` jobs. Its best codes always fit its mode.
template <unsigned Subsets>
class Search {
public:
    /// Makes the first try, which also settles the mode.
    HWY_INLINE Search(const Tile& tile, const Job* jobs) {
        load_block(tile, jobs, block_);
        project(block_, projection_);
        place_along(projection_.covered);
        Lines<Subsets> wanted;
        for (unsigned s = 0; s < Subsets; ++s) {
            wanted[s] = placing_.fits[s].best_line(block_.subsets[s]);
        }
        grid_ = choose_grid<Subsets>(block_, wanted);
        codes_ = round_lines<Subsets>(block_, grid_, placing_.fits);
    }

    /// Ends with the indices placed for the best codes.
    HWY_INLINE void improve(const Depth& depth) {
        if (depth.scanned != 0) try_other_spans(depth);
        place_on_codes();
        if (!depth.refit) return;
        try_fits(placing_.fits);
        place_on_codes();
    }

    /// Writes the result into the tile, for the blocks that it improves.
    HWY_INLINE void commit(Tile& tile, const Job* jobs) const {
        std::array<Row, 3 * Subsets> ends;
        for (unsigned i = 0; i < 3 * Subsets; ++i) {
            const Line& line = codes_[i / 3];
            ends[i] = row_of(to_int(line.from[i % 3]) | hn::ShiftLeft<16>(to_int(line.to[i % 3])));
        }
        const std::array indices = {row_of(eight_indices(0)), row_of(eight_indices(8))};
        const Row mode = row_of(grid_.mode);
        std::array<float, lanes> errors;
        hn::StoreU(error_, float_tag, errors.data());

        for (std::size_t lane = 0; lane < lanes; ++lane) {
            const std::size_t block = block_of(jobs[lane]);
            if (errors[lane] >= tile.error[block]) continue;
            Encoding& encoding = tile.encoding[block];
            encoding.indices = {indices[0][lane], indices[1][lane]};
            for (unsigned i = 0; i < 3 * Subsets; ++i) encoding.ends[i / 3][i % 3] = ends[i][lane];
            tile.mode[block] = static_cast<std::uint8_t>(mode[lane]);
            tile.partition[block] = static_cast<std::uint8_t>(jobs[lane] & partition_mask);
            tile.error[block] = errors[lane];
        }
    }

private:
    using Fits = std::array<Fit, Subsets>;
    using Errors = std::array<Float, Subsets>;

    HWY_INLINE static Float total(const Errors& errors) {
        if constexpr (Subsets == 2) return errors[0] + errors[1];
        return errors[0];
    }

    [[nodiscard]] HWY_NOINLINE Errors measure(const Fits& fits, const Lines<Subsets>& codes) const {
        Errors errors;
        for (unsigned s = 0; s < Subsets; ++s) {
            errors[s] = fits[s].error(block_.subsets[s], grid_.values(codes[s]));
        }
        return errors;
    }

    HWY_NOINLINE void place_along(const Spans<Subsets>& spans) {
        place<Subsets>(block_, lines_along<Subsets>(block_, projection_, spans), placing_);
    }

    HWY_NOINLINE void place_on_codes() {
        Lines<Subsets> lines;
        for (unsigned s = 0; s < Subsets; ++s) lines[s] = grid_.values(codes_[s]);
        place<Subsets>(block_, lines, placing_);
        Errors errors;
        for (unsigned s = 0; s < Subsets; ++s) {
            errors[s] = placing_.fits[s].error(block_.subsets[s], lines[s]);
        }
        error_ = total(errors);
    }

    HWY_NOINLINE void try_fits(const Fits& fits) {
        const Lines<Subsets> codes = round_lines<Subsets>(block_, grid_, fits);
        const Float error = total(measure(fits, codes));
        for (unsigned s = 0; s < Subsets; ++s)
            codes_[s] = pick(error < error_, codes[s], codes_[s]);
        error_ = hn::Min(error, error_);
    }

    /// Each subset takes the indices of its own best span. They are then rounded once more,
    /// together, since the second subset's codes must be within reach of the first's.
    HWY_NOINLINE void try_other_spans(const Depth& depth) {
        Fits fits = placing_.fits;
        Errors least = measure(fits, codes_);
        error_ = total(least);
        grid_.release(block_, error_);

        const auto try_spans = [&](const Spans<Subsets>& spans) HWY_ATTR {
            place_along(spans);
            const Errors errors =
                measure(placing_.fits, round_lines<Subsets>(block_, grid_, placing_.fits));
            for (unsigned s = 0; s < Subsets; ++s) {
                fits[s] = pick(errors[s] < least[s], placing_.fits[s], fits[s]);
                least[s] = hn::Min(least[s], errors[s]);
            }
        };
        try_spans(Scan<Subsets>(block_, projection_).best_spans(depth.scanned));
        for (const Stretch stretch : std::span(stretches).first(depth.tried)) {
            try_spans(stretched<Subsets>(projection_.covered, stretch));
        }
        try_fits(fits);
    }

    [[nodiscard]] HWY_INLINE Int eight_indices(unsigned first) const {
        Int indices = ints(0);
        for (unsigned i = 8; i-- > 0;) {
            indices =
                hn::ShiftLeft<index_bits(Subsets)>(indices) | to_int(placing_.indices[first + i]);
        }
        return indices;
    }

    Block<Subsets> block_;
    Projection<Subsets> projection_;
    Placing<Subsets> placing_; ///< of the latest try
    Grid grid_;
    Lines<Subsets> codes_; ///< of the best try
    Float error_;          ///< of those codes, once `improve` has measured it
};

template <unsigned Subsets>
HWY_NOINLINE void try_batches(Tile& tile, Jobs jobs, const Depth& depth) {
    for (std::size_t i = 0; i < jobs.size(); i += lanes) {
        Search<Subsets> search(tile, &jobs[i]);
        search.improve(depth);
        search.commit(tile, &jobs[i]);
    }
}

void try_lines(Tile& tile, Jobs jobs, unsigned subsets, const Depth& depth) {
    subsets == 1 ? try_batches<1>(tile, jobs, depth) : try_batches<2>(tile, jobs, depth);
}

} // namespace
} // namespace galley::bc6h::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace galley::bc6h {

HWY_EXPORT(try_lines);

void try_lines(Tile& tile, Jobs jobs, unsigned subsets, const Depth& depth) {
    HWY_DYNAMIC_DISPATCH(try_lines)(tile, jobs, subsets, depth);
}

} // namespace galley::bc6h
#endif
