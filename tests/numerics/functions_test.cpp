#include "belay/numerics/functions.h"

#include <cmath>
#include <numbers>

#include "support/elements.h"
#include "support/simd_targets.h"

namespace belay::testing {
namespace {

using E = ElementType;

double gated(double a, double gate) { return a / (1 + std::exp(-gate)); }

double gelu(double a) { return gated(a, 2 * std::sqrt(2 / std::numbers::pi) * (a + 0.044715 * a * a * a)); }

// The slope of lgamma, by a central difference.
double digamma(double a) {
  if (a == 0) return -1 / a;
  if (a < 0)
    return a == std::trunc(a)
               ? NAN
               : digamma(1 - a) - std::numbers::pi / std::tan(std::numbers::pi * std::remainder(a, 1));
  if (std::isinf(a)) return a;
  const Exact step = a * 1e-5L;
  return (std::lgamma(a + step) - std::lgamma(a - step)) / (2 * step);
}

double exactly(Function function, double a, double b, double c) {
  using enum Function;
  switch (function) {
    case Acos:
      return std::acos(a);
    case Acosh:
      return std::acosh(a);
    case Asin:
      return std::asin(a);
    case Asinh:
      return std::asinh(a);
    case Atan:
      return std::atan(a);
    case Atanh:
      return std::atanh(a);
    case Cos:
      return std::cos(a);
    case Cosh:
      return std::cosh(a);
    case Digamma:
      return digamma(a);
    case Erf:
      return std::erf(a);
    case Erfc:
      return std::erfc(a);
    case Frac:
      return a - std::trunc(a);
    case IsFinite:
      return std::isfinite(a);
    case IsInf:
      return std::isinf(a);
    case IsNan:
      return std::isnan(a);
    case Lgamma:
      return std::lgamma(a);
    case Log2:
      return std::log2(a);
    case Log10:
      return std::log10(a);
    case Sign:
      return (a > 0) - (a < 0);
    case Sin:
      return std::sin(a);
    case Sinh:
      return std::sinh(a);
    case Tan:
      return std::tan(a);
    case Tanh:
      return std::tanh(a);
    case Sigmoid:
      return gated(1, a);
    case Silu:
      return gated(a, a);
    case Gelu:
      return gelu(a);
    case SigmoidGelu:
      return gated(a, 1.702 * a);
    case QuadraticGelu:
      return a *
             (std::copysign(0.5 - 0.1444 * std::pow(std::min(std::abs(0.7071 * a), 1.769) - 1.769, 2), a) +
              0.5);
    case Fmod:
      return std::fmod(a, b);
    case Hypot:
      return std::hypot(a, b);
    case Power:
      return std::pow(a, b);
    case Swish:
      return gated(a, a * b);
    case GeGlu:
      return a * gelu(b);
    case ReGlu:
      return a * (b <= 0 ? 0 : b);
    default:
      return a * gated(b, b * c);
  }
}

void expect_function(Function function, const Elements (&sources)[3], unsigned ulps, double slack) {
  const E type = working_type(function);
  const size_t count = sources[0].size();
  Elements expected(E::F32, count), actual = expected, result(type, count), wide[] = {result, result, result};
  for (size_t i = 0; i < count; ++i) {
    expected.set(i, exactly(function, sources[0][i], sources[1][i], sources[2][i]));
    for (int k = 0; k < 3; ++k) wide[k].set(i, sources[k][i]);
  }
  on_each_simd_target([&] {
    function_loop(function)(count, result.data(), wide[0].data(), wide[1].data(), wide[2].data());
    convert_loop(E::F32, type)(count, actual.data(), result.data());
    EXPECT_TRUE(match(actual, expected, ulps, slack)) << "function " << int(function);
  });
}

TEST(Functions, AgreeWithTheCLibrary) {
  std::mt19937_64 random(8);
  const auto between = [&](double limit) { return Elements::between(E::F32, 1003, -limit, limit, random); };
  const auto awkward = [&] { return Elements::awkward(E::F32, 2003, random); };
  for (unsigned i = 0; i < kFunctionCount; ++i) {
    const auto function = static_cast<Function>(i);
    if (function == Function::IntegerPower) continue;
    // The exponential magnifies the rounding of its argument, and the activations' tails cancel to nothing.
    const bool is_gate =
        (function >= Function::Sigmoid && function < Function::Fmod) || function >= Function::Swish;
    const unsigned ulps = function == Function::Erfc ? 128 : is_gate ? 32 : 8;
    const double slack = is_gate || function == Function::Digamma ? 1e-6
                         : function == Function::Lgamma           ? 1e-12
                                                                  : 1e-37;
    for (const double limit : {1, 12})
      expect_function(function, {between(limit), between(limit), between(2)}, ulps, slack);
    if (function < Function::Swish) expect_function(function, {awkward(), awkward(), awkward()}, ulps, slack);
  }
}

TEST(Functions, RaiseIntegersToPowers) {
  const int64_t bases[] = {3, -2, 0, 7, 1, -1, -1, 5, 3}, exponents[] = {4, 5, 0, 1, -3, -3, -2, -1, 39};
  on_each_simd_target([&] {
    std::vector<int64_t> powers(std::size(bases));
    function_loop(Function::IntegerPower)(powers.size(), powers.data(), bases, exponents);
    EXPECT_EQ(powers, std::vector<int64_t>({81, -32, 1, 7, 1, -1, 1, 0, 4052555153018976267}));
  });
}

}  // namespace
}  // namespace belay::testing
