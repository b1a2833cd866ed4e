// The variables and types that the compiler builds in for SIMT code.
#pragma once

#include "belay/instructions/simt/threads.h"
#include "cce/types.h"

using dim3 = belay::Dim3;
using belay::blockIdx;
using belay::gridDim;
using belay::simt::blockDim;
using belay::simt::threadIdx;
constexpr int32_t warpSize = belay::simt::kWarpSize;

namespace cce {
using ::dim3;
}

#define BELAY_SHORT_VECTOR(name, T, make)             \
  using name = T __attribute__((ext_vector_type(2))); \
  inline name make(T x, T y) { return {x, y}; }
#define BELAY_SHORT_VECTORS(name, T)                     \
  BELAY_SHORT_VECTOR(name##2, T, make_##name##2)         \
  using name##4 = T __attribute__((ext_vector_type(4))); \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

BELAY_SHORT_VECTORS(char, signed char)
BELAY_SHORT_VECTORS(uchar, unsigned char)
BELAY_SHORT_VECTORS(short, short)
BELAY_SHORT_VECTORS(ushort, unsigned short)
BELAY_SHORT_VECTORS(int, int)
BELAY_SHORT_VECTORS(uint, unsigned)
BELAY_SHORT_VECTORS(long, long)
BELAY_SHORT_VECTORS(ulong, unsigned long)
BELAY_SHORT_VECTORS(longlong, long long)
BELAY_SHORT_VECTORS(ulonglong, unsigned long long)
BELAY_SHORT_VECTORS(float, float)
BELAY_SHORT_VECTOR(half2, half, make_half2)
BELAY_SHORT_VECTOR(bfloat16x2_t, bfloat16_t, make_bfloat162)

namespace belay::simt {

template <class T>
struct alignas(2 * sizeof(T)) Two {
  T x, y;
};

}  // namespace belay::simt

using float8_e4m3x2_t = belay::simt::Two<float8_e4m3_t>;
using float8_e5m2x2_t = belay::simt::Two<float8_e5m2_t>;
using hifloat8x2_t = belay::simt::Two<hifloat8_t>;
