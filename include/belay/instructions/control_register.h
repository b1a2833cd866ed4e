#pragma once

#include "belay/device/call.h"
#include "belay/numerics/element_type.h"
#include "belay/numerics/rounding.h"

namespace belay {

// The CTRL register, with the bits that choose what overflow does.
struct ControlRegister {
  static constexpr int kFloatsOverflow = 48;
  static constexpr int kFloat8KeepsNan = 50;
  static constexpr int kIntegersSaturate = 53;
  static constexpr int kCounterMode = 56;
  static constexpr int kCastsWrap = 59;
  static constexpr int kGlobalSaturation = 60;  // If clear, each Reg::Cast chooses for itself.

  // The reference gives this reset value, but says that a kernel starts with floats free to overflow.
  static constexpr uint64_t kResetValue = uint64_t{1} << kGlobalSaturation;
  uint64_t bits = kResetValue | uint64_t{1} << kFloatsOverflow;

  static constexpr int natural_overflow_bit(bool to_integer) {
    return to_integer ? kCastsWrap : kFloatsOverflow;
  }

  constexpr bool test(int bit) const { return bits >> bit & 1; }

  // Bits `first` to `last`, both included.
  constexpr uint64_t field(int first, int last) const { return bits << (63 - last) >> (63 - last + first); }
  constexpr void set_field(int first, int last, uint64_t value) {
    const uint64_t ones = ~uint64_t{0} >> (63 - last + first) << first;
    bits = (bits & ~ones) | (value << first & ones);
  }

  constexpr Overflow arithmetic_overflow(ElementType type) const {
    const bool saturates = is_integer(type) ? test(kIntegersSaturate) : !test(kFloatsOverflow);
    return saturates ? Overflow::Saturate : Overflow::Natural;
  }

  constexpr Overflow cast_overflow(ElementType to) const {
    if (test(natural_overflow_bit(is_integer(to)))) return Overflow::Natural;
    const bool is_float8 = ElementType::F8E4M3 <= to && to <= ElementType::F8E8M0;
    return is_float8 && test(kFloat8KeepsNan) ? Overflow::SaturateKeepNan : Overflow::Saturate;
  }
};

// The calling core's.
ControlRegister& control_register(const Call& call);

}  // namespace belay
