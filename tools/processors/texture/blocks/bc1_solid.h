// The endpoints that bring a block of one colour nearest to it in BC1, a channel at a time.
#pragma once

#include <array>
#include <cstdint>

namespace galley::bc1_to_bc5 {

/// For each value of a channel: the first endpoint's code, the second's at bit 8, and at bit 16 the
/// squared error of rung 1.
using SolidTable = std::array<std::int32_t, 256>;

/// For codes of `bits` bits and rungs from 0 to `last`.
constexpr SolidTable make_solid_table(int bits, int last) {
    const auto widen = [bits](int code) { return code << (8 - bits) | code >> (2 * bits - 8); };
    constexpr int unreached = 1 << 20;
    SolidTable exact = {};
    std::array<int, 256> risks = {};
    risks.fill(unreached);
    for (int first = 0; first < 1 << bits; ++first) {
        for (int second = 0; second < 1 << bits; ++second) {
            // Decoders differ in how they round, and by some 3% of the endpoints' distance in where
            // they put a rung. Of the pairs that give a value, take the one that this moves least.
            const int total = widen(first) * (last - 1) + widen(second);
            const int distance =
                widen(first > second ? first : second) - widen(first > second ? second : first);
            const int risk = 100 * (total % last) / last + 3 * distance;
            const auto value = static_cast<std::size_t>(total / last);
            if (risk >= risks[value]) continue;
            risks[value] = risk;
            exact[value] = first | second << 8;
        }
    }
    SolidTable table = {};
    for (std::size_t value = 0; value < 256; ++value) {
        std::size_t miss = 0; // 0 and 255 are reached, which ends the search within the table
        while (risks[value - miss] == unreached && risks[value + miss] == unreached) ++miss;
        const std::size_t nearest =
            risks[value - miss] <= risks[value + miss] ? value - miss : value + miss;
        table[value] = exact[nearest] | static_cast<std::int32_t>(miss * miss << 16);
    }
    return table;
}

template <int Bits, int Last>
inline constexpr SolidTable solid_table = make_solid_table(Bits, Last);

} // namespace galley::bc1_to_bc5
