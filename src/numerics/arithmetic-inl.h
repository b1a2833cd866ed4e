// What each Op does to a vector of lanes.

#include <cmath>
#include <limits>

#if defined(BELAY_NUMERICS_ARITHMETIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BELAY_NUMERICS_ARITHMETIC_INL_H
#undef BELAY_NUMERICS_ARITHMETIC_INL_H
#else
#define BELAY_NUMERICS_ARITHMETIC_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>

#include "numerics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {

template <class V>
constexpr bool kIsFloat = hwy::IsFloat<hn::TFromV<V>>();

// `value` in every lane of a vector like the first argument.
template <class V, class T>
HWY_INLINE V like(V, T value) {
  return hn::Set(hn::DFromV<V>(), static_cast<hn::TFromV<V>>(value));
}

// Of floats, NaN if either is. Guess: +0 is greater than -0.
template <class V>
HWY_INLINE V maximum(V a, V b) {
  if constexpr (kIsFloat<V>) {
    const V larger = hn::IfThenElse(hn::Eq(a, b), hn::And(a, b), hn::Max(a, b));
    return hn::IfThenElse(hn::IsEitherNaN(a, b), like(a, NAN), larger);
  } else {
    return hn::Max(a, b);
  }
}

template <class V>
HWY_INLINE V minimum(V a, V b) {
  if constexpr (kIsFloat<V>) {
    const V smaller = hn::IfThenElse(hn::Eq(a, b), hn::Or(a, b), hn::Min(a, b));
    return hn::IfThenElse(hn::IsEitherNaN(a, b), like(a, NAN), smaller);
  } else {
    return hn::Min(a, b);
  }
}

template <class V>
HWY_INLINE V relu(V a) {
  return hn::IfThenZeroElse(hn::Le(a, like(a, 0)), a);
}

// Highway's functions promise nothing outside their domains, so these add the limits.
template <class V>
HWY_INLINE V exponential(V a) {
  const V overflows = like(a, sizeof(hn::TFromV<V>) == 4 ? 89 : 710);
  const V result = hn::Exp(hn::DFromV<V>(), a);
  // Infinity for large values, and NaN for NaN.
  return hn::IfThenElse(hn::Lt(a, overflows), result, hn::Mul(a, like(a, INFINITY)));
}

// Corrects `result`, some logarithm of `a`, where that is not positive and finite.
template <class V>
HWY_INLINE V with_logarithm_limits(V a, V result) {
  const V zero = like(a, 0);
  const V not_positive = hn::IfThenElse(hn::Eq(a, zero), like(a, -INFINITY), like(a, NAN));
  return hn::IfThenElse(hn::Gt(a, zero), hn::IfThenElse(hn::Eq(a, like(a, INFINITY)), a, result),
                        not_positive);
}

template <class V>
HWY_INLINE V logarithm(V a) {
  return with_logarithm_limits(a, hn::Log(hn::DFromV<V>(), a));
}

template <class V>
HWY_INLINE V multiply_add(V a, V b, V c) {
  if constexpr (kIsFloat<V> && !HWY_NATIVE_FMA) {
    return lane_by_lane([](auto x, auto y, auto z) { return std::fma(x, y, z); }, a, b, c);
  } else {
    return hn::MulAdd(a, b, c);
  }
}

template <class V>
HWY_INLINE V divide(V a, V b) {
  if constexpr (kIsFloat<V>) {
    return hn::Div(a, b);
  } else {
    // Highway leaves open both division by zero and that of the lowest value by -1.
    const V ones = like(a, -1);
    const auto by_zero = hn::Eq(b, like(a, 0));
    V quotient = hn::Div(a, hn::IfThenElse(by_zero, like(a, 1), b));
    if constexpr (std::is_signed_v<hn::TFromV<V>>)
      quotient = hn::IfThenElse(hn::Eq(b, ones), hn::Neg(a), quotient);
    return hn::IfThenElse(by_zero, ones, quotient);
  }
}

template <bool leftwards, class V>
HWY_INLINE V shift(V a, V b) {
  const hn::DFromV<V> d;
  const hn::RebindToUnsigned<decltype(d)> du;
  const auto wanted = hn::BitCast(du, b);
  const auto last = like(wanted, 8 * sizeof(hn::TFromV<V>) - 1);
  const V distance = hn::BitCast(d, hn::Min(wanted, last));
  const V shifted = leftwards ? hn::Shl(a, distance) : hn::Shr(a, distance);
  if constexpr (!leftwards && std::is_signed_v<hn::TFromV<V>>) return shifted;
  return hn::IfThenZeroElse(hn::RebindMask(d, hn::Gt(wanted, last)), shifted);
}

// Adds the last bit shifted out.
template <class V>
HWY_INLINE V shift_right_rounded(V a, V b) {
  const V one = like(a, 1);
  const V last_lost = hn::And(shift<false>(a, hn::Sub(b, one)), one);
  return hn::Add(shift<false>(a, b), hn::IfThenZeroElse(hn::Eq(b, like(a, 0)), last_lost));
}

template <Op op, class V>
HWY_INLINE V compute(V a) {
  if constexpr (op == Op::Abs && !hwy::IsSigned<hn::TFromV<V>>()) return a;
  if constexpr (op == Op::Abs && hwy::IsSigned<hn::TFromV<V>>()) return hn::Abs(a);
  if constexpr (op == Op::Neg && kIsFloat<V>) return hn::Neg(a);
  if constexpr (op == Op::Neg && !kIsFloat<V>) return hn::Sub(like(a, 0), a);
  if constexpr (op == Op::Not) return hn::Not(a);
  if constexpr (op == Op::Relu) return relu(a);
  if constexpr (op == Op::Exp) return exponential(a);
  if constexpr (op == Op::Log) return logarithm(a);
  if constexpr (op == Op::Sqrt) return hn::Sqrt(a);
  if constexpr (op == Op::Rsqrt) return hn::Div(like(a, 1), hn::Sqrt(a));
  if constexpr (op == Op::Reciprocal) return divide(like(a, 1), a);
}

template <Op op, class V>
HWY_INLINE V compute(V a, V b) {
  if constexpr (op == Op::Add) return hn::Add(a, b);
  if constexpr (op == Op::Sub) return hn::Sub(a, b);
  if constexpr (op == Op::Mul) return hn::Mul(a, b);
  if constexpr (op == Op::Div) return divide(a, b);
  if constexpr (op == Op::Max) return maximum(a, b);
  if constexpr (op == Op::Min) return minimum(a, b);
  if constexpr (op == Op::And) return hn::And(a, b);
  if constexpr (op == Op::Or) return hn::Or(a, b);
  if constexpr (op == Op::Xor) return hn::Xor(a, b);
  if constexpr (op == Op::ShiftLeft) return shift<true>(a, b);
  if constexpr (op == Op::ShiftRight) return shift<false>(a, b);
  if constexpr (op == Op::ShiftRightRounded) return shift_right_rounded(a, b);
  if constexpr (op == Op::MulHigh) return hn::MulHigh(a, b);
  if constexpr (op == Op::LeakyRelu) return hn::IfNegativeThenElse(a, hn::Mul(a, b), a);
  if constexpr (op == Op::AddRelu) return relu(hn::Add(a, b));
  if constexpr (op == Op::SubRelu) return relu(hn::Sub(a, b));
  if constexpr (op == Op::AbsSub) return hn::Abs(hn::Sub(a, b));
  if constexpr (op == Op::ExpSub) return exponential(hn::Sub(a, b));
}

template <Op op, class V>
HWY_INLINE V compute(V a, V b, V c) {
  if constexpr (op == Op::MulAdd) return multiply_add(a, b, c);
  if constexpr (op == Op::MulAddRelu) return relu(multiply_add(a, b, c));
}

// Complex numbers lie in pairs of lanes, the real part first.
template <Op op, class V>
HWY_INLINE V compute_complex(V a, V b) {
  const V straight = hn::Mul(a, hn::DupEven(b));
  const V crossed = hn::Mul(hn::Reverse2(hn::DFromV<V>(), a), hn::DupOdd(b));
  const V sum = hn::Add(straight, crossed), difference = hn::Sub(straight, crossed);
  if constexpr (op == Op::Mul) return hn::OddEven(sum, difference);
  const V squares = hn::Mul(b, b);
  return hn::Div(hn::OddEven(difference, sum), hn::Add(hn::DupEven(squares), hn::DupOdd(squares)));
}

template <Op op, class V>
HWY_INLINE V compute_complex(V a, V b, V c) {
  static_assert(op == Op::MulAdd);
  return hn::Add(compute_complex<Op::Mul>(a, b), c);
}

template <Comparison comparison, class V>
HWY_INLINE auto compare(V a, V b) {
  if constexpr (comparison == Comparison::Less) return hn::Lt(a, b);
  if constexpr (comparison == Comparison::Greater) return hn::Gt(a, b);
  if constexpr (comparison == Comparison::Equal) return hn::Eq(a, b);
  if constexpr (comparison == Comparison::LessEqual) return hn::Le(a, b);
  if constexpr (comparison == Comparison::GreaterEqual) return hn::Ge(a, b);
  if constexpr (comparison == Comparison::NotEqual) return hn::Not(hn::Eq(a, b));
  if constexpr (comparison == Comparison::LessOrGreater) return hn::Or(hn::Lt(a, b), hn::Gt(a, b));
}

}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
