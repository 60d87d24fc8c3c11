#include "processors/texture_documents/rectangle_packer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace galley {
namespace {

constexpr std::uint32_t endless = UINT32_MAX;

/// The rectangles that have no place yet, in one order. A tree of least widths finds the first
/// that fits a gap.
class Waiting {
public:
    Waiting(std::span<const Extent> rectangles, std::span<const std::uint32_t> order)
        : order_(order), leaves_(std::bit_ceil(order.size())), narrowest_(2 * leaves_, endless) {
        for (std::size_t i = 0; i < order.size(); ++i)
            narrowest_[leaves_ + i] = rectangles[order[i]].width;
        for (std::size_t node = leaves_ - 1; node > 0; --node) update(node);
    }

    [[nodiscard]] bool empty() const { return narrowest_[1] == endless; }

    /// Removes the first that is no wider than `width`, and gives its index.
    std::optional<std::uint32_t> take(std::uint32_t width) {
        if (narrowest_[1] > width) return std::nullopt;
        std::size_t leaf = 1;
        while (leaf < leaves_) leaf = narrowest_[2 * leaf] <= width ? 2 * leaf : 2 * leaf + 1;
        narrowest_[leaf] = endless;
        for (std::size_t node = leaf / 2; node > 0; node /= 2) update(node);
        return order_[leaf - leaves_];
    }

private:
    void update(std::size_t node) {
        narrowest_[node] = std::min(narrowest_[2 * node], narrowest_[2 * node + 1]);
    }

    std::span<const std::uint32_t> order_;
    std::size_t leaves_;
    std::vector<std::uint32_t> narrowest_;
};

/// How far each column of a sheet is filled, as runs of one level.
class Skyline {
public:
    struct Gap {
        Corner corner;
        std::uint32_t width;
        std::uint32_t brim; ///< the level of its lower neighbour; `endless` if it has none
    };

    explicit Skyline(std::uint32_t width) : levels_{{0, 0}, {width, endless}}, by_level_{{0, 0}} {}

    /// Of equals, the leftmost.
    [[nodiscard]] Gap lowest() const {
        const auto [level, x] = *by_level_.begin();
        const auto run = levels_.find(x);
        const auto [end, right] = *std::next(run);
        return {{x, level}, end - x, x == 0 ? right : std::min(std::prev(run)->second, right)};
    }

    /// Fills the first `width` columns of the lowest gap up to `level`.
    void fill(const Gap& gap, std::uint32_t width, std::uint32_t level) {
        const auto [x, y] = gap.corner;
        remove(levels_.find(x));
        if (width < gap.width) add(x + width, y);
        const auto right = levels_.find(x + width);
        if (x == 0 || std::prev(right)->second != level) add(x, level);
        if (right->second == level) remove(right);
    }

private:
    using Levels = std::map<std::uint32_t, std::uint32_t>;

    void add(std::uint32_t x, std::uint32_t level) {
        levels_.emplace(x, level);
        by_level_.emplace(level, x);
    }

    void remove(Levels::iterator run) {
        by_level_.erase({run->second, run->first});
        levels_.erase(run);
    }

    Levels levels_; ///< by the first column of each run; the last entry is the sheet's edge
    std::set<std::pair<std::uint32_t, std::uint32_t>> by_level_;
};

/// One pass. The sheet is only as large as the rectangles reach.
std::optional<RectangleLayout> pack_in_order(std::span<const Extent> rectangles,
                                             std::span<const std::uint32_t> order, Extent room) {
    RectangleLayout packing = {{1, 1}, std::vector<Corner>(rectangles.size())};
    Skyline skyline(room.width);
    for (Waiting waiting(rectangles, order); !waiting.empty();) {
        const Skyline::Gap gap = skyline.lowest();
        const std::optional<std::uint32_t> index = waiting.take(gap.width);
        if (!index) {
            if (gap.brim == endless) return std::nullopt;
            skyline.fill(gap, gap.width, gap.brim);
            continue;
        }
        const auto [width, height] = rectangles[*index];
        if (height > room.height - gap.corner.y) return std::nullopt;
        skyline.fill(gap, width, gap.corner.y + height);
        packing.corners[*index] = gap.corner;
        packing.sheet = {std::max(packing.sheet.width, gap.corner.x + width),
                         std::max(packing.sheet.height, gap.corner.y + height)};
    }
    return packing;
}

/// By height, by area and by width, the largest first. Equals keep their order.
std::vector<std::vector<std::uint32_t>> orders_to_try(std::span<const Extent> rectangles) {
    const auto descending = [&](auto key_of) {
        std::vector<std::uint32_t> order(rectangles.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, std::greater(),
                                 [&](std::uint32_t index) { return key_of(rectangles[index]); });
        return order;
    };
    using Key = std::pair<std::uint64_t, std::uint32_t>;
    return {descending([](Extent each) { return Key(each.height, each.width); }),
            descending([](Extent each) { return Key(each.area(), each.height); }),
            descending([](Extent each) { return Key(each.width, each.height); })};
}

/// The shortest side that `limits` allow for `length`, but for `max_side`.
std::uint32_t side_for(std::uint32_t length, const SheetLimits& limits) {
    if (limits.power_of_two) return std::bit_ceil(length);
    return static_cast<std::uint32_t>(round_up(length, limits.side_multiple));
}

/// Widths around that of a square sheet: many for few rectangles, where luck counts most.
std::set<std::uint32_t> widths_to_try(std::span<const Extent> rectangles,
                                      const SheetLimits& limits) {
    double area = 0;
    Extent largest = {1, 1};
    for (const Extent each : rectangles) {
        area += static_cast<double>(each.area());
        largest = {std::max(largest.width, each.width), std::max(largest.height, each.height)};
    }
    const double natural = area / std::max<double>(std::sqrt(area), largest.height);
    const std::size_t count = std::clamp<std::size_t>(20'000 / (rectangles.size() + 1), 4, 128);
    std::set<std::uint32_t> widths;
    for (std::size_t i = 0; i <= count; ++i) {
        const double spread = 0.75 * static_cast<double>(i) / static_cast<double>(count);
        const double width = std::max<double>(natural * (0.75 + spread), largest.width);
        widths.insert(side_for(
            static_cast<std::uint32_t>(std::min<double>(std::ceil(width), limits.longest_side())),
            limits));
    }
    return widths;
}

/// Less area, or else nearer to a square.
bool is_better(Extent sheet, Extent other) {
    return std::pair(sheet.area(), std::max(sheet.width, sheet.height)) <
           std::pair(other.area(), std::max(other.width, other.height));
}

} // namespace

std::uint32_t SheetLimits::longest_side() const {
    return power_of_two ? std::bit_floor(max_side) : max_side - max_side % side_multiple;
}

std::optional<RectangleLayout> pack_rectangles(std::span<const Extent> rectangles,
                                               const SheetLimits& limits) {
    const std::uint32_t longest = limits.longest_side();
    if (longest == 0) return std::nullopt;
    const std::vector<std::vector<std::uint32_t>> orders = orders_to_try(rectangles);
    std::optional<RectangleLayout> best;
    const auto try_width = [&](std::uint32_t width) {
        for (const std::vector<std::uint32_t>& order : orders) {
            std::optional<RectangleLayout> packing =
                pack_in_order(rectangles, order, {width, longest});
            if (!packing) continue;
            Extent& sheet = packing->sheet;
            sheet = {side_for(sheet.width, limits), side_for(sheet.height, limits)};
            if (!best || is_better(sheet, best->sheet)) best = std::move(packing);
        }
    };
    for (const std::uint32_t width : widths_to_try(rectangles, limits)) try_width(width);
    if (!best) try_width(longest);
    return best;
}

} // namespace galley
