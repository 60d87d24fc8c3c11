// A pixel of a face is the mean of four bilinear samples. The angles come from a polynomial, since
// libm's arctangent rounds differently from one CPU to the next. A square root is exact everywhere.

#include "processors/texture/panorama.h"

#include "processors/texture/blocks/half.h"
#include "processors/texture/pixels.h"

#include <hwy/highway.h>

#include <array>
#include <cmath>
#include <numbers>

namespace galley {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::numbers::pi;

constexpr hn::FixedTag<float, 4> floats;

struct Direction {
    double x;
    double y;
    double z;
};

/// Where a face looks at `u` to the right and `v` down, both from -1 to 1, as all GPUs have it.
Direction direction_of(std::uint32_t face, double u, double v) {
    switch (face) {
    case 0: return {1, -v, -u};
    case 1: return {-1, -v, u};
    case 2: return {u, 1, v};
    case 3: return {u, -1, -v};
    case 4: return {u, -v, 1};
    default: return {-u, -v, -1};
    }
}

/// The angle whose tangent is `rise / run`, where `0 <= rise <= run`, within 2e-7.
double small_angle(double rise, double run) {
    // Measured from the diagonal if that is nearer, so that the series converges quickly.
    const bool steep = rise > (std::numbers::sqrt2 - 1) * run;
    const double x = steep ? (rise - run) / (rise + run) : rise / run;
    double series = 0;
    for (const double term : {1 / 13.0, 1 / 11.0, 1 / 9.0, 1 / 7.0, 1 / 5.0, 1 / 3.0, 1.0})
        series = term - x * x * series;
    return (steep ? pi / 4 : 0) + x * series;
}

/// As `atan2`, where neither is negative.
double acute_angle(double rise, double run) {
    if (rise == 0) return 0;
    return rise <= run ? small_angle(rise, run) : pi / 2 - small_angle(run, rise);
}

/// A direction's angles from the Z axis and from the horizon, which all its mirror images share.
struct Angles {
    double around;
    double up;
};

Angles angles_of(Direction direction) {
    const auto [x, y, z] = direction;
    return {acute_angle(std::abs(x), std::abs(z)),
            acute_angle(std::abs(y), std::sqrt(x * x + z * z))};
}

/// A weighted mean of pixels. No format holds more than a half does, and so no sum can overflow.
class Mean {
public:
    void add(const float* pixel, float weight, bool by_alpha) {
        const auto most = hn::Set(floats, from_half(half_max));
        const auto values = hn::Clamp(hn::LoadU(floats, pixel), hn::Neg(most), most);
        auto weights = hn::Set(floats, weight);
        if (by_alpha) {
            const auto opacity = hn::Max(hn::Broadcast<3>(values), hn::Zero(floats));
            weights = hn::IfThenElse(hn::FirstN(floats, 3), hn::Mul(weights, opacity), weights);
        }
        sums_ = hn::Add(sums_, hn::Mul(values, weights));
        totals_ = hn::Add(totals_, weights);
    }

    void write(float* pixel) const {
        const auto counts = hn::Gt(totals_, hn::Zero(floats));
        hn::StoreU(hn::IfThenElseZero(counts, hn::Div(sums_, totals_)), floats, pixel);
    }

private:
    hn::Vec<decltype(floats)> sums_ = hn::Zero(floats);
    hn::Vec<decltype(floats)> totals_ = hn::Zero(floats);
};

/// Adds the four pixels around `direction`. Columns wrap around; rows stop at the poles.
HWY_INLINE void sample(const Image& panorama, Direction direction, Angles angles, bool by_alpha,
                       Mean& mean) {
    const std::uint32_t width = panorama.width();
    const std::uint32_t height = panorama.height();
    const double around = direction.z < 0 ? pi - angles.around : angles.around;
    // Pixel centres lie at whole numbers from 1, so that truncation rounds down.
    const double column = (0.5 + std::copysign(around, direction.x) * (1 / (2 * pi))) * width + 0.5;
    const double row = (0.5 - std::copysign(angles.up, direction.y) * (1 / pi)) * height + 0.5;
    const auto whole_column = static_cast<std::uint32_t>(column);
    const auto whole_row = static_cast<std::uint32_t>(row);
    const auto across = static_cast<float>(column - whole_column);
    const auto down = static_cast<float>(row - whole_row);

    const std::size_t left = whole_column == 0 ? width - 1 : whole_column - 1;
    const std::size_t right = whole_column == width ? 0 : whole_column;
    const float* above = row_of<float>(panorama, std::max(whole_row, 1U) - 1);
    const float* below = row_of<float>(panorama, std::min(whole_row, height - 1));
    mean.add(above + 4 * left, (1 - across) * (1 - down), by_alpha);
    mean.add(above + 4 * right, across * (1 - down), by_alpha);
    mean.add(below + 4 * left, (1 - across) * down, by_alpha);
    mean.add(below + 4 * right, across * down, by_alpha);
}

/// Draws the pixel at `x`, `y` of the face's first quarter, and its three mirror images.
void draw_mirrored(const Image& panorama, std::uint32_t face, bool by_alpha, std::size_t x,
                   std::size_t y, Image& result) {
    const std::size_t last = result.width() - 1;
    const double step = 2.0 / result.width();
    std::array<double, 4> us;
    std::array<double, 4> vs;
    std::array<Angles, 4> angles;
    for (std::size_t at = 0; at < 4; ++at) {
        us[at] = (static_cast<double>(x) + (at % 2 == 0 ? 0.25 : 0.75)) * step - 1;
        vs[at] = (static_cast<double>(y) + (at < 2 ? 0.25 : 0.75)) * step - 1;
        angles[at] = angles_of(direction_of(face, us[at], vs[at]));
    }
    for (const bool lower : {false, true}) {
        for (const bool right : {false, true}) {
            Mean mean;
            for (std::size_t at = 0; at < 4; ++at) {
                const Direction direction =
                    direction_of(face, right ? -us[at] : us[at], lower ? -vs[at] : vs[at]);
                sample(panorama, direction, angles[at], by_alpha, mean);
            }
            mean.write(row_of<float>(result, lower ? last - y : y) + 4 * (right ? last - x : x));
        }
    }
}

} // namespace

std::uint32_t cube_side_for(std::uint32_t width) {
    return width < 16 ? (width + 3) / 4 : (width + 8) / 16 * 4;
}

Image cube_face_of(const Image& panorama, std::uint32_t face, bool by_alpha, JobSystem& jobs) {
    const std::uint32_t side = cube_side_for(panorama.width());
    const std::size_t half = (side + 1) / 2;
    Image result(side, side, Depth::f32);
    jobs.parallel_for(half, result.strip_rows() / 4, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) {
            for (std::size_t x = 0; x < half; ++x)
                draw_mirrored(panorama, face, by_alpha, x, y, result);
        }
    });
    return result;
}

} // namespace galley
