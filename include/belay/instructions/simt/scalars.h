#pragma once

// Arithmetic on one value, as a SIMT thread does it, where the C library has none.

#include "belay/instructions/simt/threads.h"
#include "belay/numerics/numbers.h"

namespace belay::simt {

// A parameter that converts to the type that the others choose.
template <class T>
using Plain = typename std::enable_if<true, std::remove_cv_t<T>>::type;

template <Rounding rounding>
float whole(float x) {
  switch (rounding) {
    case Rounding::Floor:
      return __builtin_floorf(x);
    case Rounding::Ceil:
      return __builtin_ceilf(x);
    case Rounding::Truncate:
      return __builtin_truncf(x);
    case Rounding::NearestAway:
      return __builtin_roundf(x);
    default:
      return __builtin_rintf(x);
  }
}

// A double that rounds to any narrower float as `x` does.
template <class T>
double widened(T x) {
  if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
    if (__builtin_fabs(static_cast<double>(x)) >= 0x1p53 && (x & 0x7FF)) x = (x & ~T{0x7FF}) | 0x800;
  }
  return static_cast<double>(x);
}

// Integers always saturate. Within one floating type it rounds to a whole number.
template <class To, Rounding rounding = Rounding::NearestEven, Overflow overflow = Overflow::Natural,
          class From>
To convert(From x) {
  if constexpr (std::is_same_v<To, From>) {
    return static_cast<To>(whole<rounding>(static_cast<float>(x)));
  } else if constexpr (std::is_integral_v<To> && std::is_integral_v<From>) {
    return static_cast<To>(x);
  } else if constexpr (std::is_integral_v<To>) {
    constexpr To kMax = std::make_unsigned_t<To>(-1) >> std::is_signed_v<To>, kMin = ~kMax;
    const float y = whole<rounding>(static_cast<float>(x));
    return y != y                          ? 0
           : y >= static_cast<float>(kMax) ? kMax
           : y <= static_cast<float>(kMin) ? kMin
                                           : static_cast<To>(y);
  } else if constexpr (rounding == Rounding::NearestEven && overflow == Overflow::Natural &&
                       !std::is_integral_v<From>) {
    return static_cast<To>(static_cast<float>(x));
  } else {
    return from_raw_bits<To>(encode_float(element_type_of<To>, widened(x), rounding, overflow));
  }
}

// These ignore a NaN. Pairs of 16-bit floats are taken lane by lane.
template <class T>
T larger(T a, T b) {
  return a < b || a != a ? b : a;  // NOLINT(misc-redundant-expression): the test for NaN.
}
template <class T>
T smaller(T a, T b) {
  return b < a || a != a ? b : a;  // NOLINT(misc-redundant-expression)
}

template <class T>
T multiply_high(T a, T b) {
  using Double = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;
  using Quadruple = std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;
  using Wide = std::conditional_t<sizeof(T) == 8, Quadruple, Double>;
  return static_cast<T>(Wide{a} * b >> 8 * sizeof(T));
}

// Reads what other cores may be updating. The plugin tells this from the start of an update by `volatile`.
template <class T>
T look_at(const volatile T* address) {
  if constexpr (sizeof(T) <= sizeof(uint64_t) && alignof(T) == sizeof(T)) {
    T value;
    __atomic_load(address, &value, __ATOMIC_RELAXED);
    return value;
  } else {
    return *address;
  }
}

// Replaces *address by update(*address) in one step, and returns what it held. With `may_watch`,
// an update that leaves an integer as it was is taken for a look at a lock or a flag.
template <bool may_watch, class T, class Update>
Plain<T> update_atomically(T* address, Update update) {
  auto* const place = const_cast<Plain<T>*>(address);
  Plain<T> before, after;
  __atomic_load(place, &before, __ATOMIC_RELAXED);
  // No other host thread reaches this core's UB.
  const uintptr_t offset =
      reinterpret_cast<uintptr_t>(place) - reinterpret_cast<uintptr_t>(this_core.local_base);
  if (__builtin_expect(offset < kLocalWindowBytes, 1)) {
    after = update(before);
    __atomic_store(place, &after, __ATOMIC_RELAXED);
  } else {
    do {
      after = update(before);
    } while (!__atomic_compare_exchange(place, &before, &after, true, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED));
  }
  if (may_watch && std::is_integral_v<T> && raw_bits(after) == raw_bits(before))
    belay_simt_poll_as_written(address);
  return before;
}

double sin_pi(double x);
double cos_pi(double x);
// The x for which erfc(x) is `y`.
double inverse_erfc(double y);
double inverse_erf(double y);
// exp(x * x) * erfc(x)
double scaled_erfc(double x);
// The modified Bessel function of the first kind.
double bessel_i(int order, double x);

}  // namespace belay::simt
