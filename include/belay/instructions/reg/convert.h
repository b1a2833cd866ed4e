#pragma once

// Conversions between registers of different element types.

#include "belay/instructions/reg/arithmetic.h"
#include "belay/instructions/reg/memory.h"

namespace belay::reg {

template <Rounding rounding, int N>
BELAY_LANEWISE Vec<float, N> rounded(Vec<float, N> x) {
  if constexpr (rounding == Rounding::Floor)
    return __builtin_elementwise_floor(x);
  else if constexpr (rounding == Rounding::Ceil)
    return __builtin_elementwise_ceil(x);
  else if constexpr (rounding == Rounding::Truncate)
    return __builtin_elementwise_trunc(x);
  else if constexpr (rounding == Rounding::NearestAway)
    return __builtin_elementwise_round(x);
  else
    return __builtin_elementwise_roundeven(x);
}

// Whole numbers, held as integers or floats, to the nearest value of an integer type. NaN becomes 0.
template <class To, class From, int N>
BELAY_LANEWISE Vec<To, N> saturated(Vec<From, N> x) {
  constexpr To kMax = Unsigned<sizeof(To)>(-1) >> std::is_signed_v<To>,
               kMin = std::is_signed_v<To> ? -kMax - 1 : 0;
  constexpr bool kNarrows = sizeof(To) < sizeof(From);
  if constexpr (std::is_floating_point_v<From> && kNarrows) {
    return saturated<To>(saturated<int32_t>(x));
  } else if constexpr (std::is_floating_point_v<From>) {
    // kMax itself is no float, but the power of two after it is.
    const auto whole = cast_to<To>(__builtin_elementwise_abs(x) < -From{kMin} ? x : 0.0f);
    return x >= -From{kMin} ? kMax : x <= From{kMin} ? kMin : whole;
  } else {
    if constexpr (std::is_signed_v<From> && (kNarrows || kMin == 0)) x = x < From{kMin} ? From{kMin} : x;
    if constexpr (kNarrows) x = x > From{kMax} ? From{kMax} : x;
    return cast_to<To>(x);
  }
}

// Converts the elements in N lanes. A lane holds two if either type has 4 bits.
template <class To, class From, Rounding rounding, class Out, class In, int N>
BELAY_LANEWISE Vec<Out, N> converted(Vec<In, N> in, Overflow overflow) {
  constexpr bool kFromInteger = std::is_integral_v<From>, kToInteger = std::is_integral_v<To>;
  constexpr bool kRoundsAsHost = rounding == Rounding::NearestEven || sizeof(To) > sizeof(From);
  if constexpr (kFromInteger && kToInteger) {
    const bool saturates = sizeof(To) > sizeof(From) || overflow != Overflow::Natural;
    return saturates ? encoded<To>(saturated<To>(numbers<From>(in))) : cast_to<Out>(in);
  } else if constexpr (kFromInteger && kIsFloat<To> && kRoundsAsHost) {
    return encoded<To>(cast_to<float>(numbers<From>(in)));
  } else if constexpr (kIsFloat<From> && std::is_same_v<To, float>) {
    return encoded<float>(numbers<From>(in));
  } else {
    if constexpr (kIsFloat<From> && kIsFloat<To> && kRoundsAsHost) {
      if (__builtin_expect(overflow == Overflow::Natural, 1)) return encoded<To>(numbers<From>(in));
    } else if constexpr (kIsFloat<From> && kToInteger && sizeof(To) <= 4) {
      if (__builtin_expect(overflow != Overflow::Natural, 1))
        return encoded<To>(saturated<To>(rounded<rounding>(numbers<From>(in))));
    }
    const Loop loop = convert_loop(element_type_of<To>, element_type_of<From>, rounding, overflow);
    return run_loop<Vec<Out, N>>(loop, 8 * sizeof(in) / bits_of(element_type_of<From>), in);
  }
}

// How the elements of two registers line up. Each of kGroups lanes of the wider type faces several of the
// narrower, of which a layout chooses one. 4-bit elements go in pairs.
template <class D, class S>
struct Pairing {
  static constexpr bool kIsPacked =
      bits_of(element_type_of<Element<D>>) == 4 || bits_of(element_type_of<Element<S>>) == 4;
  static constexpr int kGroups = kIsPacked ? 64 : kLanes<D> < kLanes<S> ? kLanes<D> : kLanes<S>;

  template <class R>
  using Unit = std::conditional_t<kIsPacked && sizeof(Lane<R>) == 2, uint32_t, Lane<R>>;
  template <class R>
  static constexpr int kUnitsInGroup = sizeof(R) / sizeof(Unit<R>) / kGroups;
  template <class R, int layout>
  static constexpr int kChosen = layout < 0 ? 0 : layout % kUnitsInGroup<R>;

  template <int layout>
  BELAY_LANEWISE static Vec<Unit<S>, kGroups> take(const S& source) {
    return pick<kUnitsInGroup<S>, kChosen<S, layout>>(viewed_as<Unit<S>>(bits(source)));
  }

  // The mask speaks of the source's elements.
  template <int layout, bool merges>
  BELAY_LANEWISE static void put(D& destination, Vec<Unit<D>, kGroups> result, const Mask& mask) {
    const auto flags = viewed_as<Unsigned<kRegisterBytes / kGroups / kUnitsInGroup<S>>>(mask.flags);
    const Predicate<kGroups> on = cast_to<bool>(pick<kUnitsInGroup<S>, kChosen<S, layout>>(flags) & 1);
    const Vec<Unit<D>, kGroups> none{};
    auto placed = spread<kUnitsInGroup<D>, kChosen<D, layout>>(on ? result : none);
    if constexpr (merges)
      placed |= viewed_as<Unit<D>>(bits(destination)) &
                ~spread<kUnitsInGroup<D>, kChosen<D, layout>>(on ? ~none : none);
    set_bits(destination, placed);
  }
};

template <int layout, Rounding rounding, bool merges, class D, class S>
BELAY_LANEWISE void convert(D& destination, const S& source, const Mask& mask, Overflow overflow) {
  using P = Pairing<D, S>;
  using Out = typename P::template Unit<D>;
  const auto result =
      converted<Element<D>, Element<S>, rounding, Out>(P::template take<layout>(source), overflow);
  P::template put<layout, merges>(destination, result, mask);
}

template <class To>
BELAY_LANEWISE Overflow overflow_of(const ControlRegister& control, bool instruction_saturates) {
  if (control.test(ControlRegister::kGlobalSaturation)) return control.cast_overflow(element_type_of<To>);
  if (!instruction_saturates) return Overflow::Natural;
  const ControlRegister saturating{control.bits & uint64_t{1} << ControlRegister::kFloat8KeepsNan};
  return saturating.cast_overflow(element_type_of<To>);
}

// Converts with the overflow that the instruction and the control register choose between them.
template <int layout, Rounding rounding, bool merges, class D, class S>
BELAY_API void convert_as_set(D& destination, const S& source, const Mask& mask, bool instruction_saturates) {
  const Overflow overflow = overflow_of<Element<D>>(*vector_unit().control, instruction_saturates);
  convert<layout, rounding, merges>(destination, source, mask, overflow);
}

}  // namespace belay::reg
