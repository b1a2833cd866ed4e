// What each Function does to a vector of lanes.

#include <numbers>

#include "belay/numerics/functions.h"

#if defined(BELAY_NUMERICS_FUNCTIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BELAY_NUMERICS_FUNCTIONS_INL_H
#undef BELAY_NUMERICS_FUNCTIONS_INL_H
#else
#define BELAY_NUMERICS_FUNCTIONS_INL_H
#endif

#include "numerics/arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {

// `quick`, unless some lane lies outside the domain where that is right. Then the C library does them all.
template <class M, class V, class Exact, class... Rest>
HWY_INLINE V within(M domain, V quick, Exact exact, V a, Rest... rest) {
  return HWY_LIKELY(hn::AllTrue(hn::DFromV<V>(), domain)) ? quick : lane_by_lane(exact, a, rest...);
}

template <class V>
HWY_INLINE auto is_below(V a, double limit) {
  return hn::Lt(hn::Abs(a), like(a, limit));
}

// The coefficients start with the highest power's.
template <class V>
HWY_INLINE V polynomial(V x, std::initializer_list<double> coefficients) {
  V sum = like(x, *coefficients.begin());
  for (const double* next = coefficients.begin() + 1; next != coefficients.end(); ++next)
    sum = hn::MulAdd(sum, x, like(x, *next));
  return sum;
}

// Of |a|, by the Chebyshev fit in Numerical Recipes, section 6.2.
template <class V>
HWY_INLINE V erfc_of_magnitude(V a) {
  const V t = hn::Div(like(a, 2), hn::Add(like(a, 2), hn::Abs(a)));
  const V fit = polynomial(t, {0.17087277, -0.82215223, 1.48851587, -1.13520398, 0.27886807, -0.18628806,
                               0.09678418, 0.37409196, 1.00002368, -1.26551223});
  return hn::Mul(t, exponential(hn::NegMulAdd(a, a, fit)));
}

template <class V>
HWY_INLINE V error_function(V a) {
  const V series = polynomial(hn::Mul(a, a), {1.0 / 685440, -1.0 / 75600, 1.0 / 9360, -1.0 / 1320, 1.0 / 216,
                                              -1.0 / 42, 1.0 / 10, -1.0 / 3, 1});
  return hn::IfThenElse(is_below(a, 0.8), hn::Mul(hn::Mul(a, like(a, 2 * std::numbers::inv_sqrtpi)), series),
                        hn::CopySign(hn::Sub(like(a, 1), erfc_of_magnitude(a)), a));
}

// Both gamma functions reflect a negative argument, step it up by eight, and use Stirling's series there.
template <class V>
struct GammaSteps {
  HWY_INLINE explicit GammaSteps(V a) : is_reflected(hn::Lt(a, like(a, 0))) {
    const V one = like(a, 1);
    z = hn::IfThenElse(is_reflected, hn::Sub(one, a), a);
    product = one;
    slope = like(a, 0);
    // Large arguments need no steps, and their product would overflow.
    const auto is_small = is_below(z, 1e6);
    for (int i = 0; i < 8; ++i) {
      const V factor = hn::IfThenElse(is_small, z, one);
      slope = hn::MulAdd(slope, factor, hn::IfThenElseZero(is_small, product));
      product = hn::Mul(product, factor);
      z = hn::Add(z, hn::IfThenElseZero(is_small, one));
    }
    inverse = hn::Div(one, z);
    angle = hn::Mul(hn::Sub(a, hn::Round(a)), like(a, std::numbers::pi));
  }

  hn::Mask<hn::DFromV<V>> is_reflected;
  V z, inverse;
  V product, slope;  // Of the factors stepped over, and its derivative.
  V angle;           // pi * a, less whole half turns.
};

template <class V>
HWY_INLINE V log_gamma(V a) {
  const hn::DFromV<V> d;
  const GammaSteps<V> x(a);
  const V series =
      polynomial(hn::Mul(x.inverse, x.inverse), {1.0 / 1188, -1.0 / 1680, 1.0 / 1260, -1.0 / 360, 1.0 / 12});
  const V stirling =
      hn::MulAdd(hn::Sub(x.z, like(a, 0.5)), hn::Log(d, x.z), hn::MulSub(series, x.inverse, x.z));
  const V stepped = hn::Add(stirling, like(a, 0.9189385332046727));  // log(2 pi) / 2
  V divisor = x.product;
  if (!hn::AllFalse(d, x.is_reflected)) {
    const V reflected = hn::Div(hn::Sin(d, x.angle), hn::Mul(x.product, like(a, std::numbers::pi)));
    divisor = hn::IfThenElse(x.is_reflected, reflected, divisor);
  }
  const V result =
      hn::Sub(hn::IfThenElse(x.is_reflected, hn::Neg(stepped), stepped), logarithm(hn::Abs(divisor)));
  const auto is_root = hn::Or(hn::Eq(a, like(a, 1)), hn::Eq(a, like(a, 2)));
  return hn::IfThenElse(hn::IsFinite(a), hn::IfThenZeroElse(is_root, result), hn::Abs(a));
}

template <class V>
HWY_INLINE V digamma(V a) {
  const hn::DFromV<V> d;
  const GammaSteps<V> x(a);
  const V square = hn::Mul(x.inverse, x.inverse);
  const V series = polynomial(square, {1.0 / 132, -1.0 / 240, 1.0 / 252, -1.0 / 120, 1.0 / 12});
  const V stirling = hn::NegMulAdd(series, square, hn::NegMulAdd(x.inverse, like(a, 0.5), logarithm(x.z)));
  const V result = hn::Sub(stirling, hn::Div(x.slope, x.product));
  if (hn::AllFalse(d, x.is_reflected)) return result;
  const V cotangent = hn::Div(hn::Cos(d, x.angle), hn::Sin(d, x.angle));
  const V reflected = hn::NegMulAdd(cotangent, like(a, std::numbers::pi), result);
  return hn::IfThenElse(x.is_reflected, hn::IfThenElse(hn::Eq(a, hn::Round(a)), like(a, NAN), reflected),
                        result);
}

// With the special cases of C's pow.
template <class V>
HWY_INLINE V power(V a, V b) {
  const V one = like(a, 1), base = hn::Abs(a), half = hn::Mul(b, like(a, 0.5));
  const auto is_unit = hn::And(hn::Eq(base, one), hn::IsInf(b));
  const V magnitude = hn::IfThenElse(is_unit, one, exponential(hn::Mul(b, logarithm(base))));
  const auto is_whole = hn::Eq(b, hn::Trunc(b));
  const auto is_odd = hn::AndNot(hn::Eq(half, hn::Trunc(half)), is_whole);
  const auto has_no_value = hn::AndNot(is_whole, hn::And(hn::Lt(a, like(a, 0)), hn::IsFinite(a)));
  const V result = hn::IfThenElse(has_no_value, like(a, NAN),
                                  hn::IfThenElse(is_odd, hn::CopySign(magnitude, a), magnitude));
  return hn::IfThenElse(hn::Or(hn::Eq(a, one), hn::Eq(b, like(a, 0))), one, result);
}

template <class V>
HWY_INLINE V integer_power(V a, V b) {
  const V zero = like(a, 0), one = like(a, 1);
  const auto vanishes = hn::AndNot(hn::Eq(hn::Abs(a), one), hn::Lt(b, zero));
  V result = one;
  for (b = hn::IfNegativeThenElse(b, hn::And(b, one), b); !hn::AllTrue(hn::DFromV<V>(), hn::Eq(b, zero));
       b = hn::ShiftRight<1>(b), a = hn::Mul(a, a))
    result = hn::IfThenElse(hn::TestBit(b, one), hn::Mul(result, a), result);
  return hn::IfThenZeroElse(vanishes, result);
}

// a * sigmoid(gate)
template <class V>
HWY_INLINE V gated(V a, V gate) {
  return hn::Div(a, hn::Add(like(a, 1), exponential(hn::Neg(gate))));
}

template <class V>
HWY_INLINE V gelu(V a) {
  constexpr double kScale = 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  return gated(a, hn::Mul(a, polynomial(hn::Mul(a, a), {0.044715 * kScale, kScale})));
}

template <class V>
HWY_INLINE V quadratic_gelu(V a) {
  const V clip = like(a, 1.769), half = like(a, 0.5);
  const V gap = hn::Sub(hn::Min(hn::Mul(hn::Abs(a), like(a, 0.7071)), clip), clip);
  const V half_erf = hn::NegMulAdd(hn::Mul(gap, gap), like(a, 0.1444), half);
  return hn::Mul(a, hn::Add(hn::CopySign(half_erf, a), half));
}

template <Function function, class V>
HWY_INLINE V compute(V a) {
  using enum Function;
  const hn::DFromV<V> d;
  const V one = like(a, 1);
  constexpr double kMaxAngle = 39000, kMaxExponent = 88;
  if constexpr (function == Acos)
    return hn::IfThenElse(hn::Le(hn::Abs(a), one), hn::Acos(d, a), like(a, NAN));
  if constexpr (function == Asin)
    return hn::IfThenElse(hn::Le(hn::Abs(a), one), hn::Asin(d, a), like(a, NAN));
  if constexpr (function == Acosh)
    return hn::IfThenElse(hn::Ge(a, one), hn::IfThenElse(hn::IsInf(a), a, hn::Acosh(d, a)), like(a, NAN));
  if constexpr (function == Asinh) return hn::IfThenElse(hn::IsFinite(a), hn::Asinh(d, a), a);
  if constexpr (function == Atan) return hn::IfThenElse(hn::IsNaN(a), a, hn::Atan(d, a));
  if constexpr (function == Atanh) return within(is_below(a, 1), hn::Atanh(d, a), ::atanhf, a);
  if constexpr (function == Cos) return within(is_below(a, kMaxAngle), hn::Cos(d, a), ::cosf, a);
  if constexpr (function == Sin) return within(is_below(a, kMaxAngle), hn::Sin(d, a), ::sinf, a);
  if constexpr (function == Tan)
    return within(is_below(a, kMaxAngle), hn::Div(hn::Sin(d, a), hn::Cos(d, a)), ::tanf, a);
  if constexpr (function == Sinh) return within(is_below(a, kMaxExponent), hn::Sinh(d, a), ::sinhf, a);
  if constexpr (function == Cosh) {
    const V grown = hn::Exp(d, hn::Abs(a));
    return within(is_below(a, kMaxExponent), hn::Mul(hn::Add(grown, hn::Div(one, grown)), like(a, 0.5)),
                  ::coshf, a);
  }
  if constexpr (function == Tanh) return hn::IfThenElse(hn::IsNaN(a), a, hn::Tanh(d, a));
  if constexpr (function == Digamma) return digamma(a);
  if constexpr (function == Lgamma) return log_gamma(a);
  if constexpr (function == Erf) return error_function(a);
  if constexpr (function == Erfc) {
    const V tail = erfc_of_magnitude(a);
    return hn::IfNegativeThenElse(a, hn::Sub(like(a, 2), tail), tail);
  }
  if constexpr (function == Frac) return hn::Sub(a, hn::Trunc(a));
  if constexpr (function == IsFinite) return hn::IfThenElseZero(hn::IsFinite(a), one);
  if constexpr (function == IsInf) return hn::IfThenElseZero(hn::IsInf(a), one);
  if constexpr (function == IsNan) return hn::IfThenElseZero(hn::IsNaN(a), one);
  if constexpr (function == Log2) return with_logarithm_limits(a, hn::Log2(d, a));
  if constexpr (function == Log10) return with_logarithm_limits(a, hn::Log10(d, a));
  if constexpr (function == Sign)
    return hn::IfThenElseZero(hn::Gt(hn::Abs(a), like(a, 0)), hn::CopySign(one, a));
  if constexpr (function == Sigmoid) return gated(one, a);
  if constexpr (function == Silu) return gated(a, a);
  if constexpr (function == Gelu) return gelu(a);
  if constexpr (function == SigmoidGelu) return gated(a, hn::Mul(a, like(a, 1.702)));
  if constexpr (function == QuadraticGelu) return quadratic_gelu(a);
}

template <Function function, class V>
HWY_INLINE V compute(V a, V b) {
  using enum Function;
  if constexpr (function == Fmod) {
    // In doubles the remainder of two floats is exact while the quotient is small.
    const V quotient = hn::Trunc(hn::Div(a, b));
    return within(
        hn::And(is_below(quotient, 0x1p28), hn::IsFinite(b)), hn::CopySign(hn::NegMulAdd(quotient, b, a), a),
        [](double x, double y) { return std::fmod(x, y); }, a, b);
  }
  if constexpr (function == Hypot) return hn::Hypot(hn::DFromV<V>(), a, b);
  if constexpr (function == Power) return power(a, b);
  if constexpr (function == IntegerPower) return integer_power(a, b);
  if constexpr (function == Swish) return gated(a, hn::Mul(a, b));
  if constexpr (function == GeGlu) return hn::Mul(a, gelu(b));
  if constexpr (function == ReGlu) return hn::Mul(a, relu(b));
}

template <Function function, class V>
HWY_INLINE V compute(V a, V b, V c) {
  static_assert(function == Function::SwiGlu);
  return hn::Mul(a, compute<Function::Swish>(b, c));
}

}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
