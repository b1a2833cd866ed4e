#pragma once

// Making masks and rearranging them.

#include "belay/instructions/reg/rearrange.h"

namespace belay::reg {

// In the order of the vendor's patterns.
enum class Pattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };

template <int N>
BELAY_LANEWISE Mask patterned_mask(Pattern pattern) {
  const int code = static_cast<int>(pattern);
  switch (pattern) {
    case Pattern::ALL:
      return mask_of(first_lanes<N>(N));
    case Pattern::M3:
      return mask_of(cast_to<bool>(iota<uint8_t, N>() % 3 == 0));
    case Pattern::M4:
      return mask_of(cast_to<bool>(iota<uint8_t, N>() % 4 == 0));
    case Pattern::H:
      return mask_of(first_lanes<N>(N / 2));
    case Pattern::Q:
      return mask_of(first_lanes<N>(N / 4));
    case Pattern::ALLF:
      return mask_of(first_lanes<N>(0));
    default:
      return mask_of(first_lanes<N>(pattern <= Pattern::VL4 ? code : 1 << (code - 2)));
  }
}

// The mask of the next register's worth of `remaining` elements, which it counts off.
template <int N>
BELAY_LANEWISE Mask take_lanes(uint32_t& remaining) {
  const Mask mask = mask_of(first_lanes<N>(remaining));
  remaining = remaining > N ? remaining - N : 0;
  return mask;
}

// Each bit of `packed`, as many times as fills a mask.
template <int bytes>
BELAY_LANEWISE Mask repeated_bits(Vec<uint8_t, bytes> packed) {
  const auto flags = ones_where<uint8_t>(__builtin_bit_cast(Predicate<8 * bytes>, packed));
  return {slice<0, kRegisterBytes, 1, kRegisterBytes / 8 / bytes>(flags)};
}

// The bits that N elements obey, eight to a byte.
template <int N>
BELAY_LANEWISE Vec<uint8_t, N / 8> packed_bits(const Mask& mask) {
  return __builtin_bit_cast(Vec<uint8_t, N / 8>, active<N>(mask));
}

// The flags, in the groups that belong to elements of type T.
template <class T>
BELAY_LANEWISE auto groups_of(const Mask& mask) {
  return viewed_as<Unsigned<sizeof(T)>>(mask.flags);
}

// The mask for elements half as wide, which fill one half of a register.
template <bool high>
BELAY_LANEWISE Mask narrowed_mask(const Mask& mask) {
  return {in_half<high>(pick<2, 0>(mask.flags))};
}

// The reverse.
template <bool high>
BELAY_LANEWISE Mask widened_mask(const Mask& mask) {
  return {spread<2, 0>(slice<high * kRegisterBytes / 2, kRegisterBytes / 2>(mask.flags))};
}

}  // namespace belay::reg
