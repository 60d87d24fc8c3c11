#include "pack/patch/make_patch.h"

#include "pack/patch/base_finder.h"
#include "pack/patch/batches.h"
#include "pack/patch/delta_encoder.h"

#include <galley_internal/formats/patch.h>
#include <galley_internal/formats/patch_listing.h>

#include <zstd.h>

#include <numeric>

namespace galley {
namespace {

constexpr int level = 12;
constexpr int level_for_weighing = 1;

class Compressor {
public:
    /// `bytes` as a frame stores them.
    Buffer stored(Bytes bytes, int strength) {
        Buffer stored(ZSTD_compressBound(bytes.size()));
        const std::size_t size = ZSTD_compressCCtx(context_.get(), stored.data(), stored.size(),
                                                   bytes.data(), bytes.size(), strength);
        if (ZSTD_isError(size) != 0 || size >= bytes.size()) return to_buffer(bytes);
        return to_buffer(Bytes(stored).first(size));
    }

private:
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_ = {ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx};
};

/// The segments of one batch.
struct Frame {
    Buffer stored;
    std::size_t size = 0;
    std::vector<std::uint64_t> weights; ///< of each segment; none is zero
};

/// The patch, as far as it has been written.
class Output {
public:
    explicit Output(FunctionRef<Result<void>(Bytes)> write) : write_(write) {}

    [[nodiscard]] std::uint64_t size() const { return size_; }

    Result<void> add(Bytes bytes) {
        size_ += bytes.size();
        return write_(bytes);
    }

    Result<void> add_frame(Bytes stored, std::size_t size) {
        assert(size <= patch_frame_limit);
        return add(PatchFrame::encode(stored, size, size_));
    }

private:
    FunctionRef<Result<void>(Bytes)> write_;
    std::uint64_t size_ = 0;
};

/// Adds the segments without ranges that make `target` out of `base`.
Result<void> write_delta(Bytes base, Bytes target, Output& out) {
    DeltaEncoder encoder(base);
    Compressor compressor;
    for (Bytes rest = target; !rest.empty();) {
        const std::size_t size = std::min(rest.size(), patch_segment_limit);
        const Buffer delta = encoder.encode(rest.first(size));
        Buffer frame;
        ByteWriter writer(frame);
        PatchSegment{.size = size, .delta = delta}.write(writer);
        GALLEY_TRY(out.add_frame(compressor.stored(frame, level), frame.size()));
        rest = rest.subspan(size);
    }
    return {};
}

Result<void> write_catalog(const PackedBuild& from, const PackedBuild& to, Output& out) {
    const Buffer listing = listing_of(to);
    if (std::max(listing.size(), to.file().size()) > patch_listing_limit)
        return Error{ErrorCode::limit, "a patch may not make a catalog of more than 1 GiB"};
    GALLEY_LET(const PackedBuild listed, build_from_listing(listing));
    const Bytes file = text_of(listed.file()) == text_of(to.file()) ? Bytes() : to.file();
    const PatchHeader header = {.from = from.hash(),
                                .to = to.hash(),
                                .listing_size = static_cast<std::uint32_t>(listing.size()),
                                .catalog_size = static_cast<std::uint32_t>(file.size())};
    GALLEY_TRY(out.add(header.encode()));
    GALLEY_TRY(write_delta(listing_of(from), listing, out));
    return write_delta(listed.file(), file, out);
}

Result<Frame> make_frame(std::span<const PatchRange> pieces, const OpenedBuild& from,
                         const OpenedBuild& to, const BaseFinder& finder) {
    Frame frame;
    Compressor compressor;
    Buffer segments, base;
    ByteWriter out(segments);
    for (const PatchRange& piece : pieces) {
        GALLEY_LET(const Payload target, to.read(piece.entry, {piece.offset, piece.size}));
        PatchSegment segment = {.size = piece.size,
                                .ranges = finder.ranges_for(piece, target.bytes())};
        base.clear();
        for (const PatchRange& range : segment.ranges) {
            GALLEY_LET(const Payload part, from.read(range.entry, {range.offset, range.size}));
            ByteWriter(base).raw(part.bytes());
        }
        const Buffer delta = DeltaEncoder(base).encode(target.bytes());
        segment.delta = delta;
        const std::size_t start = segments.size();
        segment.write(out);
        const Bytes own = Bytes(segments).subspan(start);
        frame.weights.push_back(
            pieces.size() == 1 ? 1 : compressor.stored(own, level_for_weighing).size());
    }
    frame.size = segments.size();
    frame.stored = compressor.stored(segments, level);
    return frame;
}

/// Shares `size` bytes among `pieces`, with nothing lost to rounding.
void charge(std::uint64_t size, std::span<const PatchRange> pieces,
            std::span<const std::uint64_t> weights, PatchCosts& costs) {
    std::uint64_t weight = std::reduce(weights.begin(), weights.end());
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const std::uint64_t share = size * weights[i] / weight;
        costs.payloads[pieces[i].entry] += share;
        size -= share;
        weight -= weights[i];
    }
}

Result<Batcher> carried_payloads(const PackedBuild& from, const PackedBuild& to) {
    GALLEY_LET(const std::vector<BundleToWrite> plan, plan_patch(from, to));
    Batcher batcher;
    for (const BundleToWrite& bundle : plan) {
        for (const RunToWrite& run : bundle.runs) {
            for (const PayloadToWrite& payload : run.payloads) {
                if (!payload.held) batcher.add(payload.entry, payload.size);
            }
        }
    }
    return batcher;
}

} // namespace

Result<PatchCosts> make_patch(const OpenedBuild& from, const OpenedBuild& to, JobSystem& jobs,
                              FunctionRef<Result<void>(Bytes)> write) {
    Output out(write);
    GALLEY_TRY(write_catalog(from.build, to.build, out));
    PatchCosts costs = {.catalog = out.size() + sizeof(PatchFrame)};

    GALLEY_LET(const Batcher carried, carried_payloads(from.build, to.build));
    if (const Batches& batches = carried.batches(); !batches.empty()) {
        GALLEY_LET(const BaseFinder finder, BaseFinder::make(from, to.build, jobs));
        const auto make = [&](std::size_t i) { return make_frame(batches[i], from, to, finder); };
        const auto take = [&](std::size_t i, const Frame& frame) {
            charge(sizeof(PatchFrame) + frame.stored.size(), batches[i], frame.weights, costs);
            return out.add_frame(frame.stored, frame.size);
        };
        GALLEY_TRY(make_in_order(jobs, batches.size(), make, take));
    }
    GALLEY_TRY(out.add_frame({}, 0));
    costs.total = out.size();
    return costs;
}

} // namespace galley
