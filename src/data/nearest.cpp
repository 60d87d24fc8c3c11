#include <galley_internal/data/nearest.h>

#include <galley/core/text.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace galley {
namespace {

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn `from` into
/// `to` (the optimal string alignment distance), keeping three rows of the usual table.
std::size_t slips_between(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    std::vector<std::size_t> above = row;
    std::vector<std::size_t> two_above = row;
    for (std::size_t i = 1; i <= from.size(); ++i) {
        two_above.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            const std::size_t replaced = above[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
            row[j] = std::min({replaced, above[j] + 1, row[j - 1] + 1});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                row[j] = std::min(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return row.back();
}

/// Whether one word is the other cut short, as "mip" is of "mipmaps" or "size" of "max_size".
bool is_abridged(std::string_view shorter, std::string_view longer) {
    return shorter.size() >= 3 && (longer.starts_with(shorter) || longer.ends_with(shorter));
}

} // namespace

std::optional<std::string_view> nearest(std::string_view word,
                                        std::span<const std::string_view> candidates) {
    const std::string typed = ascii_lower(word);
    std::optional<std::string_view> best;
    std::size_t fewest = SIZE_MAX;
    for (const std::string_view candidate : candidates) {
        const std::string known = ascii_lower(candidate);
        if (typed.size() > 4 * known.size()) continue; // also bounds the work for a huge word
        const std::size_t slips = slips_between(typed, known);
        const bool close = 2 * slips < std::max(typed.size(), known.size()) ||
                           is_abridged(typed, known) || is_abridged(known, typed);
        if (close && slips < fewest) {
            best = candidate;
            fewest = slips;
        }
    }
    return best;
}

} // namespace galley
