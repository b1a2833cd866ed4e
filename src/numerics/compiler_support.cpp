// Compilers call these to round to __bf16. The libgcc of GCC 12, which programs may link, lacks them.
// They return the bits as a Half, which travels in the same register: handling a __bf16 would call them
// again.

#include <bit>

#include "belay/numerics/numbers.h"

using belay::Half;

extern "C" Half __truncdfbf2(double value) {
  return std::bit_cast<Half>(static_cast<uint16_t>(belay::encode_float(belay::ElementType::BF16, value)));
}

extern "C" Half __truncsfbf2(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  // Moving a __bf16 may widen it and round it back, which must keep a NaN's bits.
  if ((bits & 0xFFFF) == 0) return std::bit_cast<Half>(static_cast<uint16_t>(bits >> 16));
  return __truncdfbf2(value);
}
