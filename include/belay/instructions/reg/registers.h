#pragma once

// The 950's vector and mask registers.
//
// Functions here take as a register any type that has an ActualT and the card's layout, because programs
// cast references between such types. One of twice the size is a pair: the first register holds the low half
// of each element and the second the high half.

#include "belay/device/chip.h"
#include "belay/device/footprint.h"
#include "belay/instructions/reg/lanes.h"
#include "belay/numerics/numbers.h"

namespace belay::reg {

constexpr int kRegisterBytes = kRepeatBytes;

template <class T>
struct Register {
  using ActualT = T;

  Vec<uint8_t, kRegisterBytes> bytes = {};
};

// The card has a bit for each byte of a register, and an element obeys the bit of its first byte. Each bit is
// a byte here, so that a mask is a host comparison's result as it stands, and still works across types.
struct Mask {
  // A guess: the card leaves this undefined, but published kernels use a mask they never set as a full one.
  Vec<uint8_t, kRegisterBytes> flags = 1;
};

template <class R>
using Element = typename R::ActualT;
template <class R>
constexpr int kLanes = sizeof(R) / sizeof(Element<R>);
template <class R>
constexpr bool kIsPair = sizeof(R) > kRegisterBytes;
template <class R>
using Lane = Unsigned<sizeof(Element<R>)>;
template <class R>
using Bits = Vec<Lane<R>, kLanes<R>>;

template <class R>
BELAY_LANEWISE Bits<R> bits(const R& r) {
  if constexpr (kIsPair<R>) {
    using Part = Vec<Unsigned<sizeof(Lane<R>) / 2>, kLanes<R>>;
    return cast_to<Lane<R>>(__builtin_bit_cast(Part, r.reg[0])) |
           cast_to<Lane<R>>(__builtin_bit_cast(Part, r.reg[1])) << 4 * sizeof(Lane<R>);
  } else {
    return __builtin_bit_cast(Bits<R>, r);
  }
}

// `v` has the register's size and any lanes.
template <class R, class T, int N>
BELAY_LANEWISE void set_bits(R& r, Vec<T, N> v) {
  static_assert(sizeof(v) == sizeof(R), "The operation does not take this kind of register");
  if constexpr (kIsPair<R>) {
    using Part = Unsigned<sizeof(Lane<R>) / 2>;
    set_bits(r.reg[0], cast_to<Part>(viewed_as<Lane<R>>(v)));
    set_bits(r.reg[1], cast_to<Part>(viewed_as<Lane<R>>(v) >> 8 * sizeof(Part)));
  } else {
    __builtin_memcpy(static_cast<void*>(&r), &v, kRegisterBytes);
  }
}

// A scalar in every lane. Programs pass any arithmetic type, which converts to the element's.
template <class R, class Scalar>
BELAY_LANEWISE Bits<R> splat(Scalar value) {
  return Bits<R>(__builtin_bit_cast(Lane<R>, static_cast<Element<R>>(value)));
}

// The mask as N elements see it.
template <int N>
BELAY_LANEWISE Predicate<N> active(const Mask& mask) {
  return cast_to<bool>(viewed_as<Unsigned<kRegisterBytes / N>>(mask.flags) & 1);
}

template <int N>
BELAY_LANEWISE Mask mask_of(Predicate<N> on) {
  return {viewed_as<uint8_t>(ones_where<Unsigned<kRegisterBytes / N>>(on))};
}

template <int N>
BELAY_LANEWISE Predicate<N> first_lanes(uint32_t count) {
  using Index = std::conditional_t<(N > 64), int16_t, int32_t>;
  return cast_to<bool>(iota<Index, N>() < static_cast<Index>(count < N ? count : N));
}

// For the library's functions.
template <int N>
BELAY_LANEWISE LaneMask lane_mask(Predicate<N> on) {
  LaneMask mask{};
  __builtin_memcpy(&mask, &on, N / 8);
  return mask;
}

// Writes the active lanes. The others keep their values if `merges`, and become zero if not.
template <bool merges, class R>
BELAY_LANEWISE void assign(R& r, Bits<R> value, const Mask& mask) {
  const Predicate<kLanes<R>> on = active<kLanes<R>>(mask);
  if constexpr (merges) {
    set_bits(r, on ? value : bits(r));
  } else {
    set_bits(r, on ? value : Bits<R>{});
  }
}

}  // namespace belay::reg
