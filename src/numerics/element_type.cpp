#include "belay/numerics/element_type.h"

#include <iterator>

namespace belay {

const char* name_of(ElementType type) {
  static constexpr const char* kNames[] = {
      "bool",         "int4b_t",    "int8_t",     "int16_t",    "int32_t",      "int64_t",
      "uint8_t",      "uint16_t",   "uint32_t",   "uint64_t",   "fp4x2_e1m2_t", "fp4x2_e2m1_t",
      "fp8_e4m3fn_t", "fp8_e5m2_t", "fp8_e8m0_t", "hifloat8_t", "half",         "bfloat16_t",
      "float",        "double",     "complex32",  "complex64",  "complex128"};
  static_assert(std::size(kNames) == kElementTypeCount);
  return kNames[static_cast<size_t>(type)];
}

}  // namespace belay
