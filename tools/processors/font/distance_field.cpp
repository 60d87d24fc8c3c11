#include "processors/font/distance_field.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>

namespace galley {
namespace {

using Point = OutlinePoint;
using Line = GlyphOutline::Line;

constexpr double flatness = 1.0 / 64;

Point operator+(Point a, Point b) {
    return {a.x + b.x, a.y + b.y};
}
Point operator-(Point a, Point b) {
    return {a.x - b.x, a.y - b.y};
}
Point operator*(Point a, double factor) {
    return {a.x * factor, a.y * factor};
}
double cross(Point a, Point b) {
    return a.x * b.y - a.y * b.x;
}
double length_of(Point a) {
    return std::sqrt(a.x * a.x + a.y * a.y);
}
Point between(Point a, Point b, double t) {
    return a + (b - a) * t;
}

/// Where `line` crosses the height `y`. Of its ends, only the lower counts.
std::optional<double> crossing(const Line& line, double y) {
    if ((line.from.y <= y) == (line.to.y <= y)) return std::nullopt;
    return between(line.from, line.to, (y - line.from.y) / (line.to.y - line.from.y)).x;
}

int direction_of(const Line& line) {
    return line.to.y > line.from.y ? 1 : -1;
}

bool is_inked(Point point, std::span<const Line> lines) {
    int winding = 0;
    for (const Line& line : lines) {
        if (const auto x = crossing(line, point.y); x && *x < point.x)
            winding += direction_of(line);
    }
    return winding != 0;
}

/// How far along `line` the others cross or touch it, rising, and then 1.
void find_cuts(const Line& line, std::span<const Line> others, std::vector<double>& cuts) {
    constexpr double slack = 1e-7;
    const Point along = line.to - line.from;
    cuts.clear();
    for (const Line& other : others) {
        const Point across = other.to - other.from;
        const double turn = cross(along, across);
        if (turn == 0) continue;
        const double here = cross(other.from - line.from, across) / turn;
        const double there = cross(other.from - line.from, along) / turn;
        if (here > slack && here < 1 - slack && there > -slack && there < 1 + slack)
            cuts.push_back(here);
    }
    std::ranges::sort(cuts);
    cuts.push_back(1);
}

/// The pieces of `lines` that part ink from paper.
std::vector<Line> boundary_of(std::span<const Line> lines) {
    constexpr double probe = 1.0 / 256; // a gap between two parts that is narrower is closed
    std::vector<Line> boundary, level;
    std::vector<double> cuts;
    for (const Line& line : lines) {
        // Only lines at the same height can cut this one, or count towards a winding beside it.
        const double low = std::min(line.from.y, line.to.y) - probe;
        const double high = std::max(line.from.y, line.to.y) + probe;
        level.clear();
        std::ranges::copy_if(lines, std::back_inserter(level), [&](const Line& other) {
            return std::max(other.from.y, other.to.y) >= low &&
                   std::min(other.from.y, other.to.y) <= high;
        });
        find_cuts(line, level, cuts);
        const Point along = line.to - line.from;
        const Point aside = Point{-along.y, along.x} * (probe / length_of(along));
        Point start = line.from;
        for (const double cut : cuts) {
            const Point end = between(line.from, line.to, cut);
            const Point middle = between(start, end, 0.5);
            if (is_inked(middle + aside, level) != is_inked(middle - aside, level))
                boundary.push_back({start, end});
            start = end;
        }
    }
    return boundary;
}

/// The texels from `first` to before `end`.
struct Stretch {
    int first = 0;
    int end = 0;
};

Stretch texels_near(double a, double b, double reach, std::uint32_t count) {
    const auto clamped = [&](double at) {
        return static_cast<int>(std::clamp<double>(at, 0, count));
    };
    return {clamped(std::ceil(std::min(a, b) - reach)), clamped(std::max(a, b) + reach + 1)};
}

/// Lowers the squared distances of the texels within `reach` of `line`.
void approach(const Line& line, double reach, const FieldBox& box, std::span<float> squares) {
    const Stretch columns = texels_near(line.from.x, line.to.x, reach, box.width);
    const Stretch rows = texels_near(line.from.y, line.to.y, reach, box.height);
    const auto from_x = static_cast<float>(line.from.x), from_y = static_cast<float>(line.from.y);
    const auto along_x = static_cast<float>(line.to.x - line.from.x);
    const auto along_y = static_cast<float>(line.to.y - line.from.y);
    const float scale = 1 / std::max(along_x * along_x + along_y * along_y, 1e-12F);
    for (int row = rows.first; row < rows.end; ++row) {
        float* const square = &squares[static_cast<std::size_t>(row) * box.width];
        const float y = static_cast<float>(row) - from_y;
        for (int column = columns.first; column < columns.end; ++column) {
            const float x = static_cast<float>(column) - from_x;
            const float free = (x * along_x + y * along_y) * scale;
            const float t = (std::abs(free) - std::abs(free - 1) + 1) / 2; // from 0 to 1
            const float dx = x - t * along_x, dy = y - t * along_y;
            square[column] = std::min(square[column], dx * dx + dy * dy);
        }
    }
}

/// For each texel, how the winding number changes from the one to its left.
std::vector<int> winding_steps(std::span<const Line> lines, const FieldBox& box) {
    std::vector<int> steps(std::size_t{box.width} * box.height);
    for (const Line& line : lines) {
        const Stretch rows = texels_near(line.from.y, line.to.y, 0, box.height);
        for (int row = rows.first; row < rows.end; ++row) {
            const std::optional<double> x = crossing(line, row);
            if (!x || *x + 1 >= box.width) continue;
            const auto column = static_cast<std::size_t>(std::max(*x + 1, 0.0));
            steps[static_cast<std::size_t>(row) * box.width + column] += direction_of(line);
        }
    }
    return steps;
}

} // namespace

void GlyphOutline::line_to(Point to) {
    if (to != pen_) lines_.push_back({pen_, to});
    pen_ = to;
}

void GlyphOutline::quadratic_to(Point control, Point to) {
    cubic_to(between(pen_, control, 2.0 / 3), between(to, control, 2.0 / 3), to);
}

void GlyphOutline::cubic_to(Point first, Point second, Point to) {
    // A chord strays by an eighth of the greatest second derivative, times its step squared.
    const Point from = pen_;
    const double bend =
        6 * std::max(length_of(from - first * 2 + second), length_of(first - second * 2 + to));
    const int steps = static_cast<int>(std::min(std::sqrt(bend / 8 / flatness), 1024.0)) + 1;
    for (int step = 1; step < steps; ++step) {
        const double t = static_cast<double>(step) / steps;
        const Point middle = between(first, second, t);
        line_to(between(between(between(from, first, t), middle, t),
                        between(middle, between(second, to, t), t), t));
    }
    line_to(to);
}

FieldBox box_around(const GlyphOutline& outline, std::uint32_t spread) {
    if (outline.lines().empty()) return {};
    Point low = outline.lines().front().to, high = low;
    for (const Line& line : outline.lines()) {
        low = {std::min(low.x, line.to.x), std::min(low.y, line.to.y)};
        high = {std::max(high.x, line.to.x), std::max(high.y, line.to.y)};
    }
    const auto side = [&](double from, double to) {
        return static_cast<std::uint32_t>(std::min(std::ceil(to) - std::floor(from), 1e9)) +
               2 * spread;
    };
    return {static_cast<std::int64_t>(std::floor(low.x)) - spread,
            static_cast<std::int64_t>(std::ceil(high.y)) + spread, side(low.x, high.x),
            side(low.y, high.y)};
}

std::vector<std::uint8_t> distance_field(const GlyphOutline& outline, const FieldBox& box,
                                         std::uint32_t spread) {
    // From here on, a texel's centre lies at its column and row.
    const auto placed = [&](Point point) {
        return Point{point.x - static_cast<double>(box.left) - 0.5,
                     static_cast<double>(box.top) - point.y - 0.5};
    };
    std::vector<Line> lines;
    for (const Line& line : outline.lines()) {
        const Line moved = {placed(line.from), placed(line.to)};
        if (moved.from != moved.to) lines.push_back(moved);
    }
    const std::vector<int> steps = winding_steps(lines, box);
    const auto reach = static_cast<float>(spread);
    std::vector<float> squares(steps.size(), reach * reach);
    for (const Line& line : boundary_of(lines)) approach(line, reach, box, squares);

    std::vector<std::uint8_t> texels(steps.size());
    for (std::size_t start = 0; start < texels.size(); start += box.width) {
        int winding = 0;
        for (std::size_t i = start; i < start + box.width; ++i) {
            winding += steps[i];
            const float distance = std::sqrt(squares[i]) / reach * 127.5F;
            texels[i] = static_cast<std::uint8_t>(winding != 0 ? 128 + distance : 128 - distance);
        }
    }
    return texels;
}

} // namespace galley
