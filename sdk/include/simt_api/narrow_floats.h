// What half and bfloat16_t, and pairs of them, have in common. They compute as float and round once.
#pragma once

#include "simt_api/common_functions.h"

namespace belay::simt {

template <class T>
using Narrow = std::enable_if_t<is_one_of<T, half, bfloat16_t>, T>;
template <class T>
using NarrowPair = std::enable_if_t<is_one_of<T, half2, bfloat16x2_t>, T>;

}  // namespace belay::simt

#define BELAY_NARROW_1(name, pair_name, result) \
  template <class T>                            \
  belay::simt::Narrow<T> name(T a) {            \
    const float x = static_cast<float>(a);      \
    return static_cast<T>(result);              \
  }                                             \
  template <class T>                            \
  belay::simt::NarrowPair<T> pair_name(T a) {   \
    return T{name(a.x), name(a.y)};             \
  }
#define BELAY_NARROW_2(name, pair_name, result)                       \
  template <class T>                                                  \
  belay::simt::Narrow<T> name(T a, belay::simt::Plain<T> b) {         \
    const float x = static_cast<float>(a), y = static_cast<float>(b); \
    return static_cast<T>(result);                                    \
  }                                                                   \
  template <class T>                                                  \
  belay::simt::NarrowPair<T> pair_name(T a, T b) {                    \
    return T{name(a.x, b.x), name(a.y, b.y)};                         \
  }
#define BELAY_NARROW_3(name, pair_name, result)                                                  \
  template <class T>                                                                             \
  belay::simt::Narrow<T> name(T a, belay::simt::Plain<T> b, belay::simt::Plain<T> c) {           \
    const float sum = fmaf(static_cast<float>(a), static_cast<float>(b), static_cast<float>(c)); \
    return static_cast<T>(result);                                                               \
  }                                                                                              \
  template <class T>                                                                             \
  belay::simt::NarrowPair<T> pair_name(T a, T b, T c) {                                          \
    return T{name(a.x, b.x, c.x), name(a.y, b.y, c.y)};                                          \
  }
#define BELAY_NARROW_FUNCTION(name, result) BELAY_NARROW_1(h##name, h2##name, result)

// On one value, on both of a pair at once, and on each of a pair as numbers or as a mask.
#define BELAY_NARROW_COMPARISON(name, holds)                                                     \
  template <class T, class = belay::simt::Narrow<T>>                                             \
  bool __h##name(T x, belay::simt::Plain<T> y) {                                                 \
    return holds;                                                                                \
  }                                                                                              \
  template <class T, class = belay::simt::NarrowPair<T>>                                         \
  unsigned __h##name##x2_mask(T a, T b) {                                                        \
    return __h##name(a.x, b.x) * 0xFFFFU | __h##name(a.y, b.y) * 0xFFFF0000U;                    \
  }                                                                                              \
  template <class T, class = belay::simt::NarrowPair<T>>                                         \
  bool __hb##name##x2(T a, T b) {                                                                \
    return __h##name##x2_mask(a, b) == ~0U;                                                      \
  }                                                                                              \
  template <class T>                                                                             \
  belay::simt::NarrowPair<T> __h##name##x2(T a, T b) {                                           \
    return __builtin_bit_cast(T, __builtin_bit_cast(unsigned, T(1)) & __h##name##x2_mask(a, b)); \
  }

BELAY_NARROW_1(__habs, __habsx2, fabsf(x))
BELAY_NARROW_1(__hneg, __hnegx2, -x)
BELAY_NARROW_2(__hadd, __haddx2, x + y)
BELAY_NARROW_2(__hsub, __hsubx2, x - y)
BELAY_NARROW_2(__hmul, __hmulx2, (x * y))
BELAY_NARROW_2(__hdiv, __hdivx2, x / y)
BELAY_NARROW_2(__hmax, __hmaxx2, fmaxf(x, y))
BELAY_NARROW_2(__hmin, __hminx2, fminf(x, y))
BELAY_NARROW_2(__hmax_nan, __hmaxx2_nan, __builtin_elementwise_maximum(x, y))
BELAY_NARROW_2(__hmin_nan, __hminx2_nan, __builtin_elementwise_minimum(x, y))
BELAY_NARROW_3(__hfma, __hfmax2, sum)
BELAY_NARROW_3(__hfma_relu, __hfmax2_relu, sum < 0 ? 0 : sum)

BELAY_NARROW_FUNCTION(ceil, ceilf(x))
BELAY_NARROW_FUNCTION(floor, floorf(x))
BELAY_NARROW_FUNCTION(rint, rintf(x))
BELAY_NARROW_FUNCTION(trunc, truncf(x))
BELAY_NARROW_FUNCTION(sin, sinf(x))
BELAY_NARROW_FUNCTION(cos, cosf(x))
BELAY_NARROW_FUNCTION(tanh, tanhf(x))
BELAY_NARROW_FUNCTION(exp, expf(x))
BELAY_NARROW_FUNCTION(exp2, exp2f(x))
BELAY_NARROW_FUNCTION(exp10, exp10f(x))
BELAY_NARROW_FUNCTION(log, logf(x))
BELAY_NARROW_FUNCTION(log2, log2f(x))
BELAY_NARROW_FUNCTION(log10, log10f(x))
BELAY_NARROW_FUNCTION(rcp, 1 / x)
BELAY_NARROW_FUNCTION(sqrt, sqrtf(x))
BELAY_NARROW_FUNCTION(rsqrt, rsqrtf(x))

// Those that end in u also hold for NaN.
BELAY_NARROW_COMPARISON(eq, x == y)
BELAY_NARROW_COMPARISON(ne, (x < y) || (x > y))
BELAY_NARROW_COMPARISON(lt, (x < y))
BELAY_NARROW_COMPARISON(le, x <= y)
BELAY_NARROW_COMPARISON(gt, (x > y))
BELAY_NARROW_COMPARISON(ge, x >= y)
BELAY_NARROW_COMPARISON(equ, !__hne(x, y))
BELAY_NARROW_COMPARISON(neu, x != y)
BELAY_NARROW_COMPARISON(ltu, !(x >= y))
BELAY_NARROW_COMPARISON(leu, !(x > y))
BELAY_NARROW_COMPARISON(gtu, !(x <= y))
BELAY_NARROW_COMPARISON(geu, !(x < y))

template <class T, class = belay::simt::Narrow<T>>
bool __hisnan(T x) {
  return __builtin_isnan(static_cast<float>(x));
}
template <class T, class = belay::simt::Narrow<T>>
bool __hisinf(T x) {
  return __builtin_isinf(static_cast<float>(x));
}
template <class T>
belay::simt::NarrowPair<T> __isnanx2(T x) {
  return __hneux2(x, x);
}
template <class T>
belay::simt::NarrowPair<T> __lowhigh2highlow(T x) {
  return x.yx;
}
// Pairs as complex numbers: a * b + c.
template <class T>
belay::simt::NarrowPair<T> __hcmadd(T a, T b, T c) {
  return T{__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

#define BELAY_SATURATING(name, rounding, To, From)                \
  template <belay::Overflow overflow = belay::Overflow::Saturate> \
  To name##_sat(From x) {                                         \
    return name<overflow>(x);                                     \
  }
#define BELAY_NARROWING(...) BELAY_CONVERSION(__VA_ARGS__) BELAY_SATURATING(__VA_ARGS__)
#define BELAY_PAIR_NARROWING(name, rounding, To, From)                               \
  template <belay::Overflow overflow = belay::Overflow::Natural>                     \
  To name(From x) {                                                                  \
    using Lane = std::decay_t<decltype(To{}.x)>;                                     \
    return To{belay::simt::convert<Lane, belay::Rounding::rounding, overflow>(x.x),  \
              belay::simt::convert<Lane, belay::Rounding::rounding, overflow>(x.y)}; \
  }                                                                                  \
  BELAY_SATURATING(name, rounding, To, From)

// `name` and `pair` are how the functions' names spell T and Pair.
#define BELAY_NARROW_CONVERSIONS(name, pair, T, Pair)                                                   \
  BELAY_INTEGER_CONVERSIONS(name, T)                                                                    \
  BELAY_FOR_ROUNDINGS(BELAY_NARROWING, __float2##name, T, float)                                        \
  BELAY_FOR_ROUNDINGS(BELAY_PAIR_NARROWING, __float22##pair, Pair, float2)                              \
  inline T __float2##name(float x) { return static_cast<T>(x); }                                        \
  template <class From> /* On the card, either 16-bit float converts to the other. */                   \
  float __##name##2float(From x) {                                                                      \
    return static_cast<float>(static_cast<T>(static_cast<float>(x)));                                   \
  }                                                                                                     \
  inline T __ushort_as_##name(unsigned short x) { return __builtin_bit_cast(T, x); }                    \
  inline unsigned short __##name##_as_ushort(T x) { return __builtin_bit_cast(unsigned short, x); }     \
  inline float __low2float(Pair x) { return static_cast<float>(x.x); }                                  \
  inline float __high2float(Pair x) { return static_cast<float>(x.y); }                                 \
  inline float2 __##pair##2float2(Pair x) { return {__low2float(x), __high2float(x)}; }                 \
  inline Pair __floats2##pair##_rn(float x, float y) { return {static_cast<T>(x), static_cast<T>(y)}; } \
  inline Pair __float2##pair##_rn(float x) { return __floats2##pair##_rn(x, x); }                       \
  inline Pair __##name##2##pair(T x) { return {x, x}; }                                                 \
  inline Pair __halves2##pair(T x, T y) { return {x, y}; }                                              \
  inline T __low2##name(Pair x) { return x.x; }                                                         \
  inline T __high2##name(Pair x) { return x.y; }                                                        \
  inline Pair __low2##pair(Pair x) { return x.xx; }                                                     \
  inline Pair __high2##pair(Pair x) { return x.yy; }                                                    \
  inline Pair __lows2##pair(Pair x, Pair y) { return {x.x, y.x}; }                                      \
  inline Pair __highs2##pair(Pair x, Pair y) { return {x.y, y.y}; }
