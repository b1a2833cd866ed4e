#include <cmath>
#include <numbers>

#include "belay/instructions/simt/scalars.h"

namespace belay::simt {

using std::numbers::inv_sqrtpi;
using std::numbers::pi;

// Reducing the argument first is exact, and gives exact zeros.
double sin_pi(double x) {
  const double turn = std::remainder(x, 2);
  return std::sin(pi * (std::abs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn));
}

double cos_pi(double x) { return sin_pi(0.5 - std::abs(std::remainder(x, 2))); }

double inverse_erfc(double y) {
  if (y > 1) return -inverse_erfc(2 - y);
  if (!(y > 0)) return y == 0 ? INFINITY : NAN;
  // Newton's method on the logarithm, which is concave, falls to the root from this upper bound.
  double x = std::sqrt(-std::log(y));
  for (double step = x; step > 1e-9 * x;) {
    step = (std::log(y) - std::log(std::erfc(x))) * scaled_erfc(x) / (2 * inv_sqrtpi);
    x -= step;
  }
  return x;
}

double inverse_erf(double y) {
  if (std::abs(y) < 1e-4) return y / (2 * inv_sqrtpi);
  return std::copysign(inverse_erfc(1 - std::abs(y)), y);
}

double scaled_erfc(double x) {
  if (x < 25) return std::exp(x * x) * std::erfc(x);
  const double t = 1 / (2 * x * x);
  return inv_sqrtpi / x * (1 - t * (1 - 3 * t * (1 - 5 * t)));
}

double bessel_i(int order, double x) {
  // Far beyond any float.
  constexpr double kOverflows = 200;
  const double size =
      std::abs(x) < kOverflows ? std::cyl_bessel_i(order, std::abs(x)) : std::abs(x) * INFINITY;
  return order % 2 ? std::copysign(size, x) : size;
}

}  // namespace belay::simt
