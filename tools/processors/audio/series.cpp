#include "processors/audio/series.h"

#include <cmath>
#include <numbers>

namespace galley {

using std::numbers::ln10;
using std::numbers::ln2;

double sin_pi(double x) {
    const double half_turns = std::round(x);
    const double angle = (x - half_turns) * std::numbers::pi;
    double sum = 1;
    for (int n = 22; n >= 2; n -= 2) sum = 1 - sum * angle * angle / (n * (n + 1));
    return std::fmod(half_turns, 2) == 0 ? angle * sum : -angle * sum;
}

double gain_of(double decibels) {
    const double exponent = decibels * ln10 / 20;
    const double doublings = std::round(exponent / ln2);
    const double rest = exponent - doublings * ln2;
    double sum = 1;
    for (int n = 14; n >= 1; --n) sum = 1 + sum * rest / n;
    return std::ldexp(sum, static_cast<int>(doublings));
}

double decibels_of(double power) {
    int doublings = 0;
    const double mantissa = std::frexp(power, &doublings);
    const double z = (mantissa - 1) / (mantissa + 1); // ln(mantissa) = 2 atanh(z)
    double sum = 0;
    for (int n = 33; n >= 1; n -= 2) sum = 1.0 / n + sum * z * z;
    return 10 * (2 * z * sum + doublings * ln2) / ln10;
}

double bessel_i0(double x) {
    double sum = 1;
    for (int n = 36; n >= 1; --n) sum = 1 + sum * x * x / (4 * n * n);
    return sum;
}

} // namespace galley
