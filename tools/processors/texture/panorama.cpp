// A pixel of a face is the mean of four bilinear samples. The angles come from a polynomial, since
// libm's arctangent rounds differently from one CPU to the next. A square root is exact everywhere.

#include "processors/texture/panorama.h"

#include "processors/texture/pixels.h"

#include <array>
#include <cmath>
#include <numbers>

namespace galley {
namespace {

using std::numbers::pi;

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

/// As `atan2`.
double angle_of(double rise, double run) {
    const double up = std::abs(rise);
    const double along = std::abs(run);
    if (up == 0 && along == 0) return 0;
    const double acute = up <= along ? small_angle(up, along) : pi / 2 - small_angle(along, up);
    return std::copysign(run < 0 ? pi - acute : acute, rise);
}

/// A weighted mean of pixels, in doubles, which no float can overflow.
class Mean {
public:
    explicit Mean(bool by_alpha) : by_alpha_(by_alpha) {}

    void add(const float* pixel, double weight) {
        const double color_weight = by_alpha_ ? weight * std::max(pixel[3], 0.0F) : weight;
        for (std::size_t channel = 0; channel < 3; ++channel)
            sums_[channel] += color_weight * pixel[channel];
        sums_[3] += weight * pixel[3];
        color_total_ += color_weight;
        total_ += weight;
    }

    void write(float* pixel) const {
        const double scale = color_total_ > 0 ? 1 / color_total_ : 0;
        for (std::size_t channel = 0; channel < 3; ++channel)
            pixel[channel] = static_cast<float>(sums_[channel] * scale);
        pixel[3] = static_cast<float>(sums_[3] / total_);
    }

private:
    bool by_alpha_;
    std::array<double, 4> sums_ = {};
    double color_total_ = 0;
    double total_ = 0;
};

/// Adds the four pixels around `direction`. Columns wrap around; rows stop at the poles.
void sample(const Image& panorama, Direction direction, Mean& mean) {
    const auto [x, y, z] = direction;
    const std::uint32_t width = panorama.width();
    const std::uint32_t height = panorama.height();
    // Pixel centres lie at whole numbers from 1, so that truncation rounds down.
    const double column = (0.5 + angle_of(x, z) * (1 / (2 * pi))) * width + 0.5;
    const double row = (0.5 - angle_of(y, std::sqrt(x * x + z * z)) * (1 / pi)) * height + 0.5;
    const auto whole_column = static_cast<std::uint32_t>(column);
    const auto whole_row = static_cast<std::uint32_t>(row);
    const double across = column - whole_column;
    const double down = row - whole_row;

    const std::size_t left = whole_column == 0 ? width - 1 : whole_column - 1;
    const std::size_t right = whole_column == width ? 0 : whole_column;
    const float* above = row_of<float>(panorama, std::max(whole_row, 1U) - 1);
    const float* below = row_of<float>(panorama, std::min(whole_row, height - 1));
    mean.add(above + 4 * left, (1 - across) * (1 - down));
    mean.add(above + 4 * right, across * (1 - down));
    mean.add(below + 4 * left, (1 - across) * down);
    mean.add(below + 4 * right, across * down);
}

} // namespace

std::uint32_t cube_side_for(std::uint32_t width) {
    return width < 16 ? (width + 3) / 4 : (width + 8) / 16 * 4;
}

Image cube_face_of(const Image& panorama, std::uint32_t face, bool by_alpha, JobSystem& jobs) {
    const std::uint32_t side = cube_side_for(panorama.width());
    const double step = 2.0 / side;
    Image result(side, side, Depth::f32);
    for_each_pixel<float>(result, jobs, [&](float* pixel, std::uint32_t x, std::uint32_t y) {
        Mean mean(by_alpha);
        for (const double down : {0.25, 0.75}) {
            for (const double across : {0.25, 0.75}) {
                const double u = (x + across) * step - 1;
                const double v = (y + down) * step - 1;
                sample(panorama, direction_of(face, u, v), mean);
            }
        }
        mean.write(pixel);
    });
    return result;
}

} // namespace galley
