// Two passes in one. The outer finds long exact matches: first where the last match leads on, and
// failing that by a hash table of the base. The inner goes through the gap between two of them, and
// chooses for each cell of it between literals and a near step in line with either neighbour.

#include "pack/patch/delta_encoder.h"

#include <galley/core/byte_stream.h>
#include <galley_internal/formats/patch_delta.h>

#include <algorithm>

namespace galley {
namespace {

constexpr std::size_t seed_size = 16;
constexpr std::size_t index_stride = 8;
constexpr std::size_t shortest_match = 24; // any of this length holds a seed that is in the index
constexpr std::size_t shortest_in_line = 32;
constexpr std::size_t cell_size = 32;

/// A place in the base less its place in the target, modulo 2^64.
using Shift = std::uint64_t;

std::size_t common_length(Bytes a, Bytes b) {
    const std::size_t limit = std::min(a.size(), b.size());
    std::size_t length = 0;
    for (; length + 8 <= limit; length += 8) {
        const auto unlike = load<std::uint64_t>(&a[length]) ^ load<std::uint64_t>(&b[length]);
        if (unlike != 0) return length + static_cast<std::size_t>(std::countr_zero(unlike)) / 8;
    }
    while (length < limit && a[length] == b[length]) ++length;
    return length;
}

/// `slots` is a power of two.
std::size_t slot_of(const std::uint8_t* seed, std::size_t slots) {
    const std::uint64_t mixed = (load<std::uint64_t>(seed) * 0x9E3779B97F4A7C15U >> 17) +
                                load<std::uint64_t>(seed) +
                                load<std::uint64_t>(seed + 8) * 0x2545F491U;
    return (mixed * 0xD6E8FEB86659FD93U) >> (64 - std::countr_zero(slots));
}

/// How many of `size` bytes a compressor would get for next to nothing.
std::size_t cheap_bytes(std::size_t size, const auto& byte_at) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < size; ++i)
        count += byte_at(i) == 0 || (i >= 4 && byte_at(i) == byte_at(i - 4)) ? 1U : 0U;
    return count;
}

/// Takes the target from start to end, and makes the fewest steps of it.
class DeltaWriter {
public:
    DeltaWriter(Bytes base, Bytes target) : base_(base), target_(target) {}

    /// How much of the target has been taken.
    [[nodiscard]] std::size_t done() const { return done_; }

    /// Takes the target up to `end`, for which no exact match was found.
    void bridge(std::size_t end, Shift before, Shift after) {
        while (done_ < end) {
            const Bytes cell = target_.subspan(done_, std::min(cell_size, end - done_));
            // Leaving a near step costs a step, and so does entering one.
            const std::size_t toll = length_ > 0 && is_near_ ? 0 : cell_size / 4;
            const std::size_t as_it_is =
                cheap_bytes(cell.size(), [&](std::size_t i) { return cell[i]; });
            const std::size_t first = nearness(cell, before);
            const std::size_t second = after == before ? 0 : nearness(cell, after);
            if (std::max(first, second) <= as_it_is + toll) {
                take_literals(cell);
                continue;
            }
            if (second > first) std::swap(before, after);
            take_match(cell.size(), before, true);
        }
    }

    void take_match(std::size_t length, Shift shift, bool is_near) {
        if (length_ > 0 && (shift != shift_ || is_near != is_near_)) end_step();
        for (std::size_t i = done_; is_near && i < done_ + length; ++i)
            differences_.push_back(static_cast<std::uint8_t>(target_[i] - base_[i + shift]));
        shift_ = shift;
        is_near_ = is_near;
        length_ += length;
        done_ += length;
    }

    [[nodiscard]] Buffer finish() {
        if (literal_count_ + length_ > 0) end_step();
        Buffer delta;
        ByteWriter out(delta);
        out.blob(steps_);
        out.blob(literals_);
        out.raw(differences_);
        return delta;
    }

private:
    [[nodiscard]] std::size_t nearness(Bytes cell, Shift shift) const {
        if (!fits(done_ + shift, cell.size(), base_.size())) return 0;
        const std::uint8_t* const old = &base_[done_ + shift];
        return cheap_bytes(cell.size(), [&](std::size_t i) {
            return static_cast<std::uint8_t>(cell[i] - old[i]);
        });
    }

    void take_literals(Bytes bytes) {
        if (length_ > 0) end_step();
        ByteWriter(literals_).raw(bytes);
        literal_count_ += bytes.size();
        done_ += bytes.size();
    }

    void end_step() {
        ByteWriter out(steps_);
        out.varint(std::exchange(literal_count_, 0));
        out.varint(std::exchange(length_, 0) * 2 + (is_near_ ? 1 : 0));
        out.varint(to_zigzag(shift_ - std::exchange(written_shift_, shift_)));
    }

    Bytes base_, target_;
    Buffer steps_, literals_, differences_;
    std::size_t done_ = 0;
    Shift written_shift_ = 0;

    // The step that is still open.
    std::size_t literal_count_ = 0, length_ = 0;
    Shift shift_ = 0;
    bool is_near_ = false;
};

} // namespace

struct DeltaEncoder::Match {
    std::size_t start = 0; ///< in the target
    std::size_t length = 0;
    Shift shift = 0;

    /// The bytes around `at` that agree, from `earliest` on; none unless the one at `at` does.
    static Match around(Bytes base, Bytes target, std::size_t at, Shift shift,
                        std::size_t earliest) {
        if (at + shift >= base.size()) return {};
        const std::size_t end = at + common_length(base.subspan(at + shift), target.subspan(at));
        if (end == at) return {};
        while (at > earliest && at + shift > 0 && target[at - 1] == base[at + shift - 1]) --at;
        return {at, end - at, shift};
    }

    /// Whether a jump to here pays, against staying at `current` and mending what differs.
    [[nodiscard]] bool beats(Shift current, Bytes base, Bytes target) const {
        constexpr std::size_t price = 8;
        if (length < shortest_match) return false;
        if (!fits(start + current, length, base.size())) return true;
        std::size_t unlike = 0;
        for (std::size_t i = start; i < start + length && unlike <= price; ++i)
            unlike += target[i] != base[i + current] ? 1U : 0U;
        return unlike > price;
    }
};

void DeltaEncoder::make_index() {
    const std::size_t seeds = (base_.size() - seed_size) / index_stride + 1;
    index_.resize(std::bit_ceil(seeds * 2));
    // Backwards, so that of equal seeds the first stays, which has the longest run after it.
    for (std::size_t seed = seeds; seed-- > 0;) {
        index_[slot_of(&base_[seed * index_stride], index_.size())] =
            static_cast<std::uint32_t>(seed + 1);
    }
}

DeltaEncoder::Match DeltaEncoder::look_up(Bytes target, std::size_t at, std::size_t earliest) {
    if (base_.size() < seed_size || target.size() - at < seed_size) return {};
    if (index_.empty()) make_index();
    const std::size_t seed = index_[slot_of(&target[at], index_.size())];
    if (seed == 0) return {};
    return Match::around(base_, target, at, (seed - 1) * index_stride - at, earliest);
}

Buffer DeltaEncoder::encode(Bytes target) {
    DeltaWriter out(base_, target);
    Shift shift = 0;
    for (std::size_t at = 0; at < target.size() && !base_.empty();) {
        Match match = Match::around(base_, target, at, shift, out.done());
        if (match.length < shortest_in_line) {
            match = look_up(target, at, out.done());
            if (!match.beats(shift, base_, target)) {
                // Hurry through new data, by odd strides, which meet every phase of the index.
                at += 1 + 2 * std::min<std::size_t>((at - out.done()) / 2048, 7);
                continue;
            }
        }
        out.bridge(match.start, shift, match.shift);
        out.take_match(match.length, match.shift, false);
        shift = match.shift;
        at = out.done();
    }
    out.bridge(target.size(), shift, base_.size() - target.size());
    return out.finish();
}

} // namespace galley
