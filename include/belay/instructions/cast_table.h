#pragma once

// The pairs of types that Cast converts on each architecture, and in which of the vendor's RoundModes.

#include "belay/device/chip.h"
#include "belay/numerics/element_type.h"

namespace belay {

// Has bit 1 << mode for each mode that is allowed, and is 0 if the pair is not.
constexpr uint8_t cast_modes(Arch arch, ElementType to, ElementType from) {
  using E = ElementType;
  constexpr uint8_t kNone = 0x01, kRint = 0x02, kFive = 0x3E, kTrunc = 0x20, kOdd = 0x40,
                    kAwayOrHybrid = 0x90;
  constexpr uint8_t kSix = kFive | kNone, kAny = 0xFF;
  const auto on = [arch](uint8_t a2, uint8_t a5) { return arch == Arch::Dav2201 ? a2 : a5; };
  const auto is = [to](auto... types) { return ((to == types) || ...); };
  switch (from) {
    case E::I4:
      return is(E::F16) ? kNone : is(E::I16, E::BF16) ? on(0, kNone) : 0;
    case E::I8:
      return is(E::F16) ? kNone : is(E::I16, E::I32) ? on(0, kNone) : 0;
    case E::U8:
      return is(E::F16) ? kNone : is(E::U16, E::U32) ? on(0, kNone) : 0;
    case E::I16:
      return is(E::F16) ? kSix : is(E::F32) ? kNone : is(E::I4, E::U8, E::I32, E::U32) ? on(0, kNone) : 0;
    case E::U16:
      return is(E::U8, E::U32) ? on(0, kNone) : 0;
    case E::I32:
      if (is(E::F16)) return kAny;  // It scales by SetDeqScale, and ignores the mode.
      return is(E::F32) ? kSix : is(E::I16, E::I64) ? kNone : is(E::U8, E::U16) ? on(0, kNone) : 0;
    case E::U32:
      return is(E::U8, E::I16, E::U16) ? on(0, kNone) : 0;
    case E::I64:
      return is(E::I32) ? kNone : is(E::F32) ? kFive : is(E::F64) ? on(0, kFive) : 0;
    case E::F4E1M2:
    case E::F4E2M1:
      return is(E::BF16) ? on(0, kNone) : 0;
    case E::F8E4M3:
    case E::F8E5M2:
      return is(E::F32) ? on(0, kNone) : 0;
    case E::HiF8:
      return is(E::F16, E::F32) ? on(0, kNone) : 0;
    case E::F16:
      if (is(E::I4, E::I8, E::U8)) return kSix;
      if (is(E::I16, E::I32)) return kFive;
      return is(E::F32) ? kNone : is(E::BF16) ? on(0, kFive) : is(E::HiF8) ? on(0, kAwayOrHybrid) : 0;
    case E::BF16:
      return is(E::I32) ? kFive : is(E::F32) ? kNone : is(E::F4E1M2, E::F4E2M1, E::F16) ? on(0, kFive) : 0;
    case E::F32:
      if (is(E::F16)) return kSix | kOdd;
      if (is(E::I16, E::I32, E::I64, E::BF16, E::F32)) return kFive;
      return is(E::F8E4M3, E::F8E5M2) ? on(0, kRint) : is(E::HiF8) ? on(0, kAwayOrHybrid) : 0;
    case E::F64:
      return is(E::BF16, E::F32) ? on(0, kFive) : is(E::I32, E::I64) ? on(0, kTrunc) : 0;
    case E::C32:
      return is(E::C64) ? on(0, kNone) : 0;
    case E::C64:
      return is(E::C32) ? on(0, kSix | kOdd) : is(E::C64) ? on(0, kFive) : 0;
    default:
      return 0;
  }
}

}  // namespace belay
