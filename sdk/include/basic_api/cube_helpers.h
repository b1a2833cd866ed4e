// What the vendor's matrix templates, which operators carry copies of, ask about types.
#pragma once

#include "basic_api/constants.h"
#include "basic_api/cube_load.h"

namespace AscendC {

// The elements in a row of a fractal.
template <class T>
constexpr int32_t AuxGetC0Size() {
  return DEFAULT_C0_SIZE * ONE_BYTE_BIT_SIZE / belay::bits_of(belay::cube_type_of<T>);
}

// The type that a factor has in L0A or L0B.
template <class T, bool isMx = false>
struct GetL0DataType {
  using Type = T;
};
#if __NPU_ARCH__ == 3510
template <>
struct GetL0DataType<fp8_e4m3fn_t, true> {
  using Type = mx_fp8_e4m3_t;
};
template <>
struct GetL0DataType<fp8_e5m2_t, true> {
  using Type = mx_fp8_e5m2_t;
};
#endif

}  // namespace AscendC
