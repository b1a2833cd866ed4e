#include <cmath>

#include "routines/row_loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "routines/row_loops_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "numerics/arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<float> kTag;
using Floats = hn::Vec<decltype(kTag)>;

// A vector's worth of a row.
struct Whole {
  size_t first;

  HWY_INLINE Floats load(const float* row) const { return hn::LoadU(kTag, row + first); }
  HWY_INLINE void store(Floats values, float* row) const { hn::StoreU(values, kTag, row + first); }
};

// What is left at its end.
struct Tail {
  size_t first, count;

  HWY_INLINE Floats load(const float* row) const { return hn::LoadN(kTag, row + first, count); }
  HWY_INLINE void store(Floats values, float* row) const { hn::StoreN(values, kTag, row + first, count); }
};

// Combines `term` of each piece of a row, in four chains so that they overlap.
template <class Combine, class Term>
HWY_INLINE Floats fold(size_t count, float identity, const Combine& combine, const Term& term) {
  const size_t lanes = hn::Lanes(kTag);
  Floats a = hn::Set(kTag, identity), b = a, c = a, d = a;
  size_t i = 0;
  for (; i + 4 * lanes <= count; i += 4 * lanes) {
    a = combine(a, term(Whole{i}));
    b = combine(b, term(Whole{i + lanes}));
    c = combine(c, term(Whole{i + 2 * lanes}));
    d = combine(d, term(Whole{i + 3 * lanes}));
  }
  a = combine(combine(a, b), combine(c, d));
  for (; i + lanes <= count; i += lanes) a = combine(a, term(Whole{i}));
  return i == count ? a
                    : hn::IfThenElse(hn::FirstN(kTag, count - i), combine(a, term(Tail{i, count - i})), a);
}

template <class Term>
HWY_INLINE float sum_of(size_t count, const Term& term) {
  return hn::ReduceSum(kTag, fold(count, 0, [](Floats a, Floats b) HWY_ATTR { return hn::Add(a, b); }, term));
}

// A NaN may be passed over here, since it reaches every result through the sum.
float row_max(size_t count, const float* x) {
  return hn::ReduceMax(kTag, fold(
                                 count, -INFINITY, [](Floats a, Floats b) HWY_ATTR { return hn::Max(a, b); },
                                 [&](auto piece) HWY_ATTR { return piece.load(x); }));
}

float row_sum(size_t count, const float* x) {
  return sum_of(count, [&](auto piece) HWY_ATTR { return piece.load(x); });
}

float row_dot(size_t count, const float* x, float shift, const float* y) {
  return sum_of(count, [&](auto piece) HWY_ATTR {
    return hn::Mul(hn::Sub(piece.load(x), hn::Set(kTag, shift)), piece.load(y));
  });
}

float row_spread(size_t count, const float* x, float centre) {
  return sum_of(count, [&](auto piece) HWY_ATTR {
    const Floats deviation = hn::Sub(piece.load(x), hn::Set(kTag, centre));
    return hn::Mul(deviation, deviation);
  });
}

float row_exponentiate(size_t count, float* result, const float* x, float shift) {
  return sum_of(count, [&](auto piece) HWY_ATTR __attribute__((always_inline)) {
    const Floats power = exponential(hn::Sub(piece.load(x), hn::Set(kTag, shift)));
    piece.store(power, result);
    return power;
  });
}

void row_affine(size_t count, float* result, const float* x, float shift, float scale, const float* gain,
                const float* bias) {
  const auto apply = [&](auto piece) HWY_ATTR {
    Floats value = hn::Mul(hn::Sub(piece.load(x), hn::Set(kTag, shift)), hn::Set(kTag, scale));
    if (gain) value = hn::Mul(value, piece.load(gain));
    if (bias) value = hn::Add(value, piece.load(bias));
    piece.store(value, result);
  };
  size_t i = 0;
  for (; i + hn::Lanes(kTag) <= count; i += hn::Lanes(kTag)) apply(Whole{i});
  if (i < count) apply(Tail{i, count - i});
}

const RowLoops* loops_here() {
  static constexpr RowLoops kLoops{row_max, row_sum, row_dot, row_spread, row_exponentiate, row_affine};
  return &kLoops;
}

}  // namespace
}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay {

HWY_EXPORT(loops_here);

const RowLoops& row_loops() { return *HWY_DYNAMIC_DISPATCH(loops_here)(); }

}  // namespace belay
#endif
